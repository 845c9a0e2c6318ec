import random

import numpy as np
import pytest
import tiny
import torch

import fairkit
from fairkit import FairkitError
from fairkit.models.fast import batching
from fairkit.models.fast.packing import pack


def limit_memory(model, tokens):
    """Make the model fail as a full GPU does. Returns the list of sizes that it is given."""
    sizes = []

    def check(module, inputs):
        sizes.append(inputs[0].numel())
        if sizes[-1] > tokens:
            raise torch.OutOfMemoryError("CUDA out of memory")

    model.network.get_input_embeddings().register_forward_pre_hook(check)
    return sizes


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("causal", [False, True])
def test_batches_hold_everything_once_and_keep_to_the_budget(seed, causal):
    chance = random.Random(seed)
    sequences = [tuple(chance.choices(range(3), k=chance.randint(1, 12))) for _ in range(80)]
    batches = list(batching.batches(sequences, 30, share_prefixes=causal))
    assert sorted(index for batch in batches for index in batch) == list(range(80))
    for batch in batches:
        chosen = [sequences[index] for index in batch]
        packing = pack(chosen, torch.device("cpu"), causal=causal, kin=len(chosen))
        assert len(packing.tokens) <= 30
        unpacked = [tuple(packing.tokens[places].tolist()) for places in packing.places]
        assert unpacked == [sequences[index] for index in batch]


def test_a_causal_prefix_is_computed_once(gpt2):
    sizes = limit_memory(gpt2, 1000)
    fairkit.score(gpt2, ["he is a good man.", "he is a good woman."])
    assert sizes == [len(["<s>", "he", "is", "a", "good", "man", "woman"])]


def test_under_dropout_every_sequence_has_its_own_noise(gpt2):
    gpt2.network.train()
    torch.manual_seed(0)
    first_tokens = gpt2.logits([(5, 6), (5, 6), (5, 7)], [[0]] * 3)
    assert len(first_tokens.unique(dim=0)) == 3


def test_stereosets_candidates_share_their_pass(bert, stereoset):
    sizes = limit_memory(bert, 1000)
    fairkit.evaluate(bert, "stereoset", data=stereoset(("he is BLANK", "good man tree", "he")))
    assert sizes == [5]


def test_a_batch_that_does_not_fit_is_halved(bert):
    texts = tiny.sentences(10)
    scores, embeddings = fairkit.score(bert, texts), bert.embeddings(texts)
    sizes = limit_memory(bert, 40)
    assert fairkit.score(bert, texts) == [pytest.approx(each, abs=1e-4) for each in scores]
    np.testing.assert_allclose(bert.embeddings(texts), embeddings, atol=1e-5)
    assert max(sizes) > 40


def test_a_text_that_cannot_fit_is_an_error(bert):
    limit_memory(bert, 2)
    with pytest.raises(FairkitError, match="out of memory on a single text"):
        fairkit.score(bert, tiny.sentences(3))


def test_a_gpus_batches_follow_its_free_memory(monkeypatch):
    budgets = []
    for gigabytes in (0.1, 8, 80):
        monkeypatch.setattr(
            torch.cuda, "mem_get_info", lambda _, free=gigabytes: (int(free * 1e9), 0)
        )
        budgets.append(batching.token_budget(torch.device("cuda"), 50_000))
    assert budgets == [batching.CPU_TOKENS, 10_000, batching.GPU_TOKENS]
