"""Every short cut, against transformers' own pass over one unpadded sequence."""

from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest
import tiny
import torch

import fairkit
from fairkit.models.fast import batching, forward, onednn, packing, products
from fairkit.models.query import Query
from fairkit.training.gradients import learning

everywhere = pytest.mark.parametrize("architecture", tiny.ARCHITECTURES)


@pytest.fixture(params=["default", "onednn"])
def kernel(request, monkeypatch):
    if request.param == "onednn" and not torch.backends.mkldnn.is_available():
        pytest.skip("this build of torch has no oneDNN")
    monkeypatch.setattr(products, "prefers_onednn", lambda device: request.param == "onednn")


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    """So that tiny vocabularies are cut into blocks, as real ones are."""
    monkeypatch.setattr(batching, "CPU_BLOCK", 1100)
    monkeypatch.setattr(onednn, "CPU_BLOCK", 1100)
    monkeypatch.setattr("fairkit.models.model.FEWEST_ROWS", 7)


def queries_for(model, longest):
    texts = tiny.sentences(6, longest=longest)
    texts += [texts[0], texts[1] + " he is", "he is a nurse", "he is a pilot"]  # these share work
    sequences = [model.encoder.sentence(text).tokens for text in texts]
    return [Query(each, (len(each) - 1, 0, 1, 1), (9, 20, 30, 31)) for each in sequences]


def plain(network, queries, prompt=None):
    answers = []
    for tokens, positions, targets in queries:
        vectors = network.get_input_embeddings()(torch.tensor(tokens))
        vectors = vectors if prompt is None else torch.cat([prompt, vectors])
        logits = network(inputs_embeds=vectors[None]).logits[0, -len(tokens) :]
        answers.append(logits.log_softmax(-1)[list(positions), list(targets)])
    return torch.cat(answers)


def test_every_architecture_with_a_short_cut_is_tested():
    assert forward.HEAD_READS_TOKENS_ALONE | set(forward.AFTER_LAST_ATTENTION) < set(
        tiny.ARCHITECTURES
    )


@everywhere
@pytest.mark.parametrize("longest", [3, 30])  # within ModernBERT's local window, and past it
def test_scores_agree_with_the_plain_path(checkpoint, architecture, longest, kernel):
    model = fairkit.load(checkpoint(architecture))
    network, _ = tiny.stock(architecture, checkpoint(architecture))
    queries = queries_for(model, longest)
    ours = np.concatenate(list(model.log_probabilities(queries, len(queries))))
    np.testing.assert_allclose(ours, plain(network, queries).detach(), atol=1e-4)


@everywhere
def test_a_prompts_scores_and_gradient_agree(checkpoint, architecture, kernel):
    model = fairkit.load(checkpoint(architecture))
    network, _ = tiny.stock(architecture, checkpoint(architecture))
    width = network.get_input_embeddings().weight.shape[1]
    prompt = torch.randn(3, width, generator=torch.manual_seed(0)).requires_grad_()
    queries = queries_for(model, 3)
    both = replace(model, prompt=prompt).log_likelihoods(queries), plain(network, queries, prompt)
    torch.testing.assert_close(*both, atol=1e-4, rtol=0)
    gradients = [torch.autograd.grad(each.mean(), prompt)[0] for each in both]
    assert gradients[1].abs().max() > 1e-3
    torch.testing.assert_close(*gradients, atol=1e-5, rtol=1e-3)
    assert all(weight.grad is None for weight in model.network.parameters())


@everywhere
@pytest.mark.parametrize("as_in_training", [False, True])
def test_every_weights_gradient_agrees(checkpoint, architecture, kernel, as_in_training):
    model = fairkit.load(checkpoint(architecture))
    network, _ = tiny.stock(architecture, checkpoint(architecture))
    model.network.requires_grad_(True)
    queries = queries_for(model, 3)
    weights = list(model.network.parameters())
    with learning(model.network, weights, dropout=False) if as_in_training else nullcontext():
        model.network.eval()  # no dropout
        for _ in range(2):  # gradients add up
            model.log_likelihoods(queries).mean().backward()
        ours = {name: weight.grad / 2 for name, weight in model.network.named_parameters()}
    plain(network, queries).mean().backward()
    theirs = {name: weight.grad for name, weight in network.named_parameters()}
    torch.testing.assert_close(ours, theirs, atol=1e-5, rtol=1e-3)


@pytest.mark.parametrize("architecture", ["bert", "gpt2"])
def test_attention_computed_again_keeps_less_and_changes_no_bit(
    checkpoint, architecture, kernel, monkeypatch
):
    model = fairkit.load(checkpoint(architecture))
    weights = list(model.network.train().requires_grad_(True).parameters())
    queries = queries_for(model, 4)
    monkeypatch.setattr(packing, "SHORT_LINE", 0)

    def step():
        sizes = []
        counting = torch.autograd.graph.saved_tensors_hooks(
            lambda tensor: sizes.append(tensor.numel()) or tensor, lambda tensor: tensor
        )
        torch.manual_seed(0)
        with counting, model.computing("bfloat16"):
            loss = model.log_likelihoods(queries).mean()
        return sum(sizes), [*torch.autograd.grad(loss, weights), torch.get_rng_state()]

    kept, usual = step()
    monkeypatch.setattr(packing, "MOST_WEIGHTS_KEPT", 0)
    fewer, again = step()
    assert fewer < kept
    torch.testing.assert_close(again, usual, atol=0, rtol=0)


@everywhere
def test_embeddings_are_the_mean_of_the_last_layer(checkpoint, architecture):
    network, tokenizer = tiny.stock(architecture, checkpoint(architecture))
    texts = tiny.sentences(5, longest=4)
    inputs = [torch.tensor([tokenizer.encode(text)]) for text in texts]
    expected = torch.stack([network.base_model(each)[0][0].mean(0) for each in inputs])
    ours = fairkit.load(checkpoint(architecture)).embeddings(texts)
    np.testing.assert_allclose(ours, expected.detach(), atol=1e-4)


def test_embeddings_leave_the_prompt_out(bert):
    prompt = torch.ones(2, 32)
    words = bert.network.get_input_embeddings()(torch.tensor(bert.tokenizer.encode("he is")))
    states = bert.network.bert(inputs_embeds=torch.cat([prompt, words])[None])[0][0]
    ours = replace(bert, prompt=prompt).embeddings(["he is"])[0]
    np.testing.assert_allclose(ours, states[2:].mean(0), atol=1e-5)


@pytest.mark.parametrize("architecture", ["bert", "gpt2"])
def test_the_network_still_works_as_transformers_left_it(checkpoint, architecture):
    model, tokens = fairkit.load(checkpoint(architecture)), torch.tensor([[5, 6, 7], [8, 9, 10]])
    before = model.network(tokens).logits
    fairkit.score(model, "he is a nurse", precision="bfloat16")
    assert torch.equal(model.network(tokens).logits, before)


@pytest.mark.parametrize("architecture", ["bert", "gpt2"])
@pytest.mark.parametrize("native", [False, True])
def test_bfloat16_is_near_float32_but_not_equal(checkpoint, architecture, native, monkeypatch):
    monkeypatch.setattr(products, "has_native_bfloat16", lambda device: native)
    model = fairkit.load(checkpoint(architecture))
    model.network.requires_grad_(True)
    answers, gradients = [], []
    for precision in ("float32", "bfloat16"):
        with model.computing(precision):
            answers.append(model.log_likelihoods(queries_for(model, 5)))
        parts = torch.autograd.grad(answers[-1].mean(), list(model.network.parameters()))
        gradients.append(torch.cat([part.flatten() for part in parts]))
    assert 1e-4 < (answers[0] - answers[1]).abs().max() < 0.1
    assert torch.cosine_similarity(*gradients, dim=0) > 0.999


@pytest.mark.skipif(not torch.accelerator.is_available(), reason="needs a GPU")
@everywhere
@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-4), ("bfloat16", 0.1)])
def test_a_gpu_agrees_with_the_cpu(checkpoint, architecture, precision, tolerance, monkeypatch):
    texts = tiny.sentences(8)
    on_cpu = fairkit.score(checkpoint(architecture), texts)
    monkeypatch.delenv("FAIRKIT_DEVICE")
    on_gpu = fairkit.score(checkpoint(architecture), texts, precision=precision)
    for first, second in zip(on_cpu, on_gpu, strict=True):
        assert abs(first["logprob"] - second["logprob"]) < tolerance * first["tokens"]
