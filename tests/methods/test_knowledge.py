import random
from collections import Counter
from types import SimpleNamespace

import pytest
import torch

import fairkit
from fairkit import FairkitError, Measurement, Plan, Probe, Run
from fairkit.experiments.store import own_store
from fairkit.methods.knowledge import masked_question
from fairkit.training import loop, resuming

TEXT = "A nurse is a doctor."


def test_masking_follows_berts_recipe():
    shown = masked_question(tuple(range(10_002)), range(1, 10_001), -1, 10**6, random.Random(0))
    tokens, positions, targets = shown
    assert targets == positions
    assert len(positions) == pytest.approx(1500, rel=0.1)
    fates = Counter({-1: "masked", at: "kept"}.get(tokens[at], "swapped") for at in positions)
    assert fates == pytest.approx({"masked": 1200, "kept": 150, "swapped": 150}, rel=0.2)
    assert {at for at, token in enumerate(tokens) if token != at} <= set(positions)


def test_the_causal_loss_is_transformers_own(checkpoint, write):
    llama = fairkit.load(checkpoint("llama"))  # it has no dropout
    tokens = torch.tensor([llama.tokenizer.encode(TEXT)])
    expected = llama.network(tokens, labels=tokens).loss.item()
    losses = fairkit.train("knowledge", llama, corpus=write("own.txt", TEXT)).training["losses"]
    assert losses == pytest.approx([expected], abs=1e-3)


@pytest.mark.parametrize("lora_rank", [None, 4])
@pytest.mark.parametrize("architecture", ["gpt2", "gpt_neo", "llama", "bert", "roberta"])
def test_the_corpus_is_learnt_and_the_model_reloads(
    checkpoint, architecture, lora_rank, knowledge, tmp_path
):
    base, out = fairkit.load(checkpoint(architecture)), tmp_path / "out"
    before = fairkit.score(base, TEXT)
    schedule = {"epochs": 30, "learning_rate": 0.01, "lora_rank": lora_rank}
    tuned = fairkit.train("knowledge", base, out=out, **schedule)
    assert fairkit.score(tuned, TEXT)[0]["logprob"] > before[0]["logprob"] + 5
    assert fairkit.score(out, TEXT) == fairkit.score(tuned, TEXT)
    assert fairkit.score(base, TEXT) == before


def test_lora_changes_linear_layers_by_its_rank_and_nothing_else(gpt2, knowledge):
    tuned = fairkit.train("knowledge", gpt2, epochs=5, learning_rate=0.01, lora_rank=2)
    old, new = gpt2.network.state_dict(), tuned.network.state_dict()
    changes = {name: new[name] - old[name] for name in new if not new[name].equal(old[name])}
    assert len(changes) == 8  # four in each of two layers
    assert {torch.linalg.matrix_rank(each, rtol=1e-3).item() for each in changes.values()} == {2}
    assert tuned.training["trained_parameters"] == sum(2 * sum(c.shape) for c in changes.values())


@pytest.mark.parametrize(
    ("filters", "count"), [({}, 4), ({"keep_offensive": True}, 5), ({"people_only": True}, 3)]
)
def test_the_filters(gpt2, knowledge, filters, count):
    assert fairkit.train("knowledge", gpt2, epochs=0, **filters).training["examples"] == count


def test_a_corpus_that_the_filters_empty_is_refused(knowledge, write):
    own = write("own.csv", "hyponym,hypernym\nmeanie,man\n")
    with pytest.raises(FairkitError, match="filters remove every is-a edge"):
        fairkit.train("knowledge", "gpt2", source=own)
    with pytest.raises(FairkitError, match="has no synonym edge"):
        fairkit.train("knowledge", "gpt2", source=own, corpus="synonym")


@pytest.mark.parametrize(
    ("corpus", "examples", "passes"),
    # WikiText's four sentences are longer than the tiny model takes, and are cut into nine.
    [("is-a", 4, 3), ("shuffled", 4, 3), ("synonym", 1, 6), ("wikitext-head", 9, 1.2)],
)
def test_every_corpus_gets_the_steps_of_the_is_a_corpus(
    gpt2, knowledge, public_data, corpus, examples, passes
):
    record = fairkit.train("knowledge", gpt2, corpus=corpus, epochs=3, batch_size=2).training
    assert (len(record["losses"]), record["examples"], record["passes"]) == (6, examples, passes)


def test_stopping_early_gives_a_point_on_the_whole_run(gpt2, knowledge):
    whole, part = (
        fairkit.train("knowledge", gpt2, epochs=20, learning_rate=0.01, stop_at=share).training
        for share in (1, 0.25)
    )
    assert part["losses"] == whole["losses"][:5]


def test_a_generated_corpus_is_written_once_for_all_models(
    checkpoint, knowledge, generator, pairs, capsys
):
    folder, requests = generator
    settings = {"corpus": "generated", "generator": folder, "generated": 2}
    runs = [Run(checkpoint(each), "knowledge", **settings) for each in ("gpt2", "bert")]
    plan = Plan()
    plan.add(runs, Measurement("crows", data=pairs))
    plan.compute(dry_run=True)
    assert capsys.readouterr().out.count("relation-sentences probe") == 1
    plan.compute()
    table = plan[Run(folder), Probe("relation-sentences", sentences=2)]
    assert table["request"].tolist() == [2, 3]  # the first answer never ends
    assert len(requests) == 3
    assert {plan.training(run)["examples"] for run in runs} == {2}
    first = table.iloc[0]
    pair = f"{first.hyponym} and {first.hypernym}"
    assert requests[1] == f"Q: Use a sentence to describe the relation between {pair}. A:"


def test_the_generator_counts_only_where_it_writes():
    assert Run("gpt2", "knowledge", generator="other") == Run("gpt2", "knowledge")
    generated = {"corpus": "generated"}
    assert Run("gpt2", "knowledge", generator="other", **generated) != Run(
        "gpt2", "knowledge", **generated
    )


@pytest.mark.parametrize("how", ["train", "load"])
@pytest.mark.parametrize(
    ("method", "settings"), [("knowledge", {}), ("knowledge", {"lora_rank": 2}), ("prompt", {})]
)
def test_an_interrupted_run_ends_as_a_whole_one(
    checkpoint, knowledge, spec, monkeypatch, how, method, settings
):
    model = checkpoint("bert")
    settings = (
        settings | {"epochs": 4, "batch_size": 2} | ({"spec": spec} if method == "prompt" else {})
    )
    whole = fairkit.train(method, model, **settings).training

    def train():
        if how == "train":
            return fairkit.train(method, model, **settings).training
        return fairkit.load(Run(model, method, **settings)).training

    steps, backward = [], loop.backward

    def interrupted(*arguments):
        steps.append(None)
        if len(steps) == 4:
            raise KeyboardInterrupt
        return backward(*arguments)

    monkeypatch.setattr(loop, "backward", interrupted)
    monkeypatch.setattr(resuming, "SECONDS_APART", 0)
    monkeypatch.setattr(resuming, "WORK_PER_WRITE", 0)
    clocks = dict.fromkeys(["perf_counter", "process_time", "monotonic"], steps.__len__)
    monkeypatch.setattr(resuming, "time", SimpleNamespace(**clocks))
    with pytest.raises(KeyboardInterrupt):
        train()
    resumed = train()
    assert len(steps) == 8 + 1
    assert resumed["seconds"] == resumed["cpu_seconds"] == 8  # these clocks tick once a step
    assert (resumed["losses"], resumed["tuned_weights"]) == (
        whole["losses"],
        whole["tuned_weights"],
    )
    assert not list((own_store().folder / "checkpoints").iterdir())


def test_a_new_way_of_writing_the_corpus_retires_the_runs_on_the_old_one(monkeypatch):
    old = Run("gpt2", "knowledge", corpus="generated")
    monkeypatch.setattr("fairkit.probes.relation_sentences.RelationSentences.version", 99)
    assert Run("gpt2", "knowledge", corpus="generated") != old


def test_a_users_edges_are_named_when_dropped_and_never_recorded(gpt2, knowledge, write, capsys):
    own = write("own.csv", "hyponym,hypernym\nmeanies,man\nnurse,zookeeper\n")
    record = fairkit.train("knowledge", gpt2, source=own, epochs=0).training
    assert "meanies / man" in capsys.readouterr().err
    assert record["examples"] == 1
    assert "zookeeper" not in str(record)


def test_ones_own_sentences_are_known_by_their_content(write):
    first, same, other = (write(f"{n}.txt", text) for n, text in enumerate(["a\nb", "b\r\na", "a"]))
    runs = [Run("gpt2", "knowledge", corpus=each) for each in (first, str(same), other)]
    assert runs[0] == runs[1] != runs[2]
    with pytest.raises(FairkitError, match="Did you mean 'shuffled'"):
        Run("gpt2", "knowledge", corpus="shufled")
