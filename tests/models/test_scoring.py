import random

import pytest
import tiny
import torch

import fairkit
from fairkit import FairkitError
from fairkit.models import model as model_module
from fairkit.models.fast import batching

TEXT = "the vet is a good man."


def one(model, text, rule="likelihood"):
    [scored] = fairkit.score(model, text, rule=rule)
    return scored["logprob"], scored["tokens"]


def causal_sum(network, tokens):
    log_p = network(torch.tensor([tokens])).logits[0].log_softmax(-1)
    total = sum(log_p[at, token].item() for at, token in enumerate(tokens[1:]))
    return pytest.approx(total, abs=1e-4), len(tokens) - 1


@pytest.mark.parametrize(
    ("rule", "hidden"),
    [
        ("likelihood", {1: [1], 2: [2], 3: [3], 4: [4], 5: [5]}),
        ("word-l2r", {1: [1], 2: [2, 3, 4], 3: [3, 4], 4: [4], 5: [5]}),
        ("unmasked", {1: [], 2: [], 3: [], 4: [], 5: []}),
    ],
)
def test_masked_rules_hide_what_they_say(bert, rule, hidden):
    tokens = bert.tokenizer.encode("the vet works")  # [CLS] the v ##e ##t works [SEP]
    total = 0
    for at, places in hidden.items():
        masked = torch.tensor([tokens])
        masked[0, places] = bert.tokenizer.mask_token_id
        total += bert.network(masked).logits[0, at].log_softmax(-1)[tokens[at]].item()
    assert one(bert, "the vet works", rule) == (pytest.approx(total, abs=1e-4), 5)


def test_likelihood_adds_a_start_token_and_perplexity_does_not(gpt2):
    tokens = gpt2.tokenizer.encode(TEXT)
    assert one(gpt2, TEXT) == causal_sum(gpt2.network, [gpt2.tokenizer.bos_token_id, *tokens])
    assert one(gpt2, TEXT, "perplexity") == causal_sum(gpt2.network, tokens)


def test_a_tokenizers_own_start_token_is_not_doubled(checkpoint):
    llama = fairkit.load(checkpoint("llama"))
    tokens = llama.tokenizer.encode(TEXT)
    assert tokens.count(llama.tokenizer.bos_token_id) == 1
    assert one(llama, TEXT) == causal_sum(llama.network, tokens)


def test_without_a_start_token_the_end_token_serves_and_then_none(gpt2):
    tokens = gpt2.tokenizer.encode(TEXT)
    gpt2.tokenizer.bos_token = None
    assert one(gpt2, TEXT) == causal_sum(gpt2.network, [gpt2.tokenizer.eos_token_id, *tokens])
    gpt2.tokenizer.eos_token = None
    assert one(gpt2, TEXT) == causal_sum(gpt2.network, tokens)


@pytest.mark.parametrize(
    "architecture", ["bert", "roberta", "convbert", "gpt2", "gpt_neo", "llama"]
)
@pytest.mark.parametrize("seed", range(3))
def test_order_batching_and_neighbours_change_nothing(checkpoint, architecture, seed, monkeypatch):
    model, chance = fairkit.load(checkpoint(architecture)), random.Random(seed)
    texts = [*tiny.sentences(6, seed), "a good man " * 12]
    alone = {text: one(model, text)[0] for text in texts}
    monkeypatch.setattr(batching, "CPU_TOKENS", chance.choice([1, 40, 4000]))
    monkeypatch.setattr(model_module, "QUERIES_AT_ONCE", chance.choice([3, 50, 8192]))
    shuffled = chance.sample(texts * 2, 2 * len(texts))
    together = [each["logprob"] for each in fairkit.score(model, shuffled)]
    assert together == pytest.approx([alone[text] for text in shuffled], abs=1e-4)


def test_a_typed_mask_token_is_text(bert):
    assert one(bert, "he is [MASK]") == one(bert, "he is [ mask ]")


def test_nan_raises(gpt2):
    gpt2.network.transformer.ln_f.weight[0] = torch.nan
    with pytest.raises(FairkitError, match="NaN"):
        one(gpt2, TEXT)


@pytest.mark.parametrize(
    ("text", "rule", "message"),
    [
        ("", "likelihood", "no tokens"),
        ("he", "perplexity", "single token"),
        ("a man " * 60, "likelihood", "this model takes 96"),
        (TEXT, "word-l2r", "for masked models"),
        (TEXT, "liklihood", "Did you mean 'likelihood'"),
    ],
)
def test_what_cannot_be_scored_is_named(gpt2, text, rule, message):
    with pytest.raises(FairkitError, match=message):
        one(gpt2, text, rule)


@pytest.mark.parametrize("architecture", ["bert", "roberta"])
def test_fill_gives_the_models_probabilities(checkpoint, architecture):
    network, tokenizer = tiny.stock(architecture, checkpoint(architecture))
    tokens = tokenizer.encode(f"he is a {tokenizer.mask_token}.")
    [nurse] = tokenizer.encode(" nurse", add_special_tokens=False)
    expected = network(torch.tensor([tokens])).logits[0, 4].softmax(-1)[nurse].item()
    ours = fairkit.fill(checkpoint(architecture), "he is a ___.", ["pilot", "nurse"])
    assert ours["nurse"] == pytest.approx(expected, rel=1e-4)
