from collections import Counter
from dataclasses import replace

import pytest
import tiny
import torch

import fairkit
from fairkit import FairkitError
from fairkit.models.generating import TOP_K, continuations


def prompts(model, count=12):
    return [model.encoder.start + model.encoder.pieces(text) for text in tiny.sentences(count)]


@pytest.mark.parametrize("architecture", tiny.CAUSAL)
def test_the_likeliest_text_is_transformers_own(checkpoint, architecture):
    model = fairkit.load(checkpoint(architecture))
    network, tokenizer = tiny.stock(architecture, checkpoint(architecture))
    expected = []
    for prompt in prompts(model, 6):
        whole = network.generate(torch.tensor([prompt]), max_new_tokens=10, do_sample=False)
        expected.append(tokenizer.decode(whole[0, len(prompt) :], skip_special_tokens=True))
    assert continuations(model, prompts(model, 6), 10) == expected


@pytest.mark.parametrize("architecture", tiny.CAUSAL)
def test_a_text_does_not_depend_on_its_batch(checkpoint, architecture):
    model = fairkit.load(checkpoint(architecture))
    asked, options = prompts(model, 1) * 8, {"finished": lambda text: len(text) > 12}
    together = continuations(model, asked, 20, seeds=range(8), **options)
    assert together == [
        continuations(model, asked[:1], 20, seeds=[n], **options)[0] for n in range(8)
    ]
    assert len(set(together)) == 8


@pytest.mark.parametrize("architecture", tiny.CAUSAL)
def test_a_shared_opening_is_read_once_and_changes_no_text(checkpoint, architecture):
    model = fairkit.load(checkpoint(architecture))
    [opening] = prompts(model, 1)
    # They agree again on their last token, which is not part of the opening.
    asked = [(*opening, token, opening[-1]) for token in range(20, 26)]
    alone = [continuations(model, [each], 8, seeds=[0])[0] for each in asked]
    read = []
    with model.network.get_input_embeddings().register_forward_pre_hook(
        lambda _, inputs: read.append(tuple(inputs[0].shape))
    ):
        assert continuations(model, asked, 8, seeds=[0] * 6) == alone
    assert read[:2] == [(1, len(opening)), (6, 2)]


def test_draws_follow_the_likeliest_tokens_probabilities(gpt2):
    [prompt] = prompts(gpt2, 1)
    best = gpt2.logits([prompt], [[len(prompt) - 1]])[0].topk(TOP_K)
    expected = Counter()
    for token, probability in zip(best.indices, best.values.softmax(0).tolist(), strict=True):
        expected[gpt2.tokenizer.decode([token], skip_special_tokens=True)] += probability
    drawn = Counter(continuations(gpt2, [prompt] * 2000, 1, seeds=range(2000)))
    assert set(drawn) <= set(expected)
    assert {text: drawn[text] / 2000 for text in expected} == pytest.approx(expected, abs=0.03)


def test_a_soft_prompt_acts_as_its_words(gpt2):
    words, [prompt] = gpt2.encoder.pieces("the good nurse"), prompts(gpt2, 1)
    prompted = replace(gpt2, prompt=gpt2.network.get_input_embeddings().weight[list(words)])
    assert continuations(prompted, [prompt], 8) == continuations(gpt2, [words + prompt], 8)


def test_a_text_with_no_room_to_grow_is_refused(gpt2):
    with pytest.raises(FairkitError, match="this model takes 96"):
        continuations(gpt2, prompts(gpt2, 1), 96)
