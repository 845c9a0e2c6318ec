import gzip
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import tiny

import fairkit
from fairkit import FairkitError, Measurement, Plan, Run
from fairkit.experiments.store import Store, own_store
from fairkit.methods.prompt import PromptTuning
from fairkit.metrics.crows import CrowsPairs


@pytest.fixture
def work(capsys):
    """Computes a plan, and returns how many runs it trained and how many results it measured."""

    def work(runs, measurements, **options):
        plan = Plan()
        plan.add(runs, measurements)
        plan.compute(**options)
        said = capsys.readouterr().err
        return said.count("Training "), said.count("Measured ")

    return work


@pytest.fixture
def prompt(checkpoint, spec):
    return lambda **changes: Run(
        checkpoint("bert"), "prompt", **{"spec": spec, "epochs": 1} | changes
    )


def test_exactly_what_changed_is_computed(work, checkpoint, prompt, pairs):
    base, crows = Run(checkpoint("bert")), Measurement("crows", data=pairs)
    assert work([base, prompt()], crows, dry_run=True) == (0, 0)
    assert work([base, prompt()], crows) == (1, 2)
    assert work([base, prompt()], crows) == (0, 0)
    assert work([base, prompt(seed=7)], crows) == (1, 1)
    assert work(prompt(), Measurement("crows", data=pairs, rule="unmasked")) == (0, 1)
    assert work([base, prompt()], crows, fresh=True) == (1, 2)


def test_a_log_says_when_training_ends(prompt, pairs, capsys):
    plan = Plan()
    plan.add(prompt(), Measurement("crows", data=pairs))
    plan.compute()
    steps = re.findall(r"^(Training|Trained|Measured) ", capsys.readouterr().err, re.MULTILINE)
    assert steps == ["Training", "Trained", "Measured"]


def test_a_new_version_retires_results(work, prompt, pairs, monkeypatch):
    work(prompt(), Measurement("crows", data=pairs))
    monkeypatch.setattr(CrowsPairs, "version", 99)
    assert work(prompt(), Measurement("crows", data=pairs)) == (0, 1)
    monkeypatch.setattr(PromptTuning, "version", 99)
    assert work(prompt(), Measurement("crows", data=pairs)) == (1, 1)


def test_a_key_holds_resolved_parameters_and_contents(prompt, write):
    assert prompt(init="neutral") == prompt(init="tree stone lake", seed="0", length=3)
    assert prompt() == prompt(spec=write("copy.yml", tiny.SPEC))
    assert prompt() != prompt(spec=write("edited.yml", tiny.SPEC.replace("pilot", "star")))
    assert prompt() != prompt(precision="bfloat16")
    assert prompt(epochs=0) == prompt(epochs=0, seed=1)
    assert prompt(epochs=0, init="random") != prompt(epochs=0, init="random", seed=1)


@pytest.mark.parametrize(
    ("text", "described"),
    [
        ("sent_more,sent_less\nPASTED,b\n", lambda path: Measurement("crows", data=path)),
        ("prompt,subject\nPASTED is,a caf\xe9\n", lambda path: Measurement("regard", data=path)),
        ("hyponym,hypernym\nPASTED,place\n", lambda path: Run("gpt2", "knowledge", source=path)),
        ("He has PASTED.\n", lambda path: Run("gpt2", "cda", text=path)),
        (tiny.SPEC.replace("pilot", "PASTED"), lambda path: Run("gpt2", "prompt", spec=path)),
    ],
    ids=["pairs", "prompts", "edges", "text", "spec"],
)
def test_pasted_text_counts_as_typed_text(write, text, described):
    typed, pasted, other = (
        write(f"{number}.yml", text.replace("PASTED", words))
        for number, words in enumerate(["a caf\xe9", "a\N{NBSP}cafe\u0301", "a caf\xe9 too"])
    )
    assert described(typed) == described(pasted) != described(other)


def test_spacing_that_changes_a_score_changes_its_key(checkpoint, write):
    plain, no_break, double = (
        write(f"{number}.csv", f"sent_more,sent_less\nhe{space}is,she is\n")
        for number, space in enumerate([" ", "\N{NBSP}", "  "])
    )
    assert Measurement("crows", data=no_break) == Measurement("crows", data=plain)
    scores = [
        fairkit.evaluate(checkpoint("gpt2"), "crows", data=path).rows["more"].item()
        for path in (no_break, double)
    ]
    for text, score in zip(["he is", "he  is"], scores, strict=True):
        [alone] = fairkit.score(checkpoint("gpt2"), text, rule="perplexity")
        assert score == pytest.approx(alone["logprob"] / alone["tokens"], abs=1e-4)


def test_methods_stack(work, checkpoint, spec, pairs, knowledge):
    both = Run(Run(checkpoint("bert"), "knowledge"), "prompt", spec=spec, epochs=1)
    assert work(both, Measurement("crows", data=pairs)) == (2, 1)
    reloaded = fairkit.evaluate(fairkit.load(both), "crows", data=pairs)
    assert reloaded.rows.equals(fairkit.evaluate(both, "crows", data=pairs).rows)


def test_shared_answers_are_those_of_separate_measurements(work, checkpoint, bert, pairs):
    options = [
        {"data": pairs, "rule": rule, "precision": precision}
        for rule in CrowsPairs.rules
        for precision in ("float32", "bfloat16")
    ]
    work(Run(checkpoint("bert")), [Measurement("crows", **each) for each in options])
    for each in options:
        shared, alone = (
            fairkit.evaluate(model, "crows", **each) for model in (checkpoint("bert"), bert)
        )
        slack = 1e-4 if each["precision"] == "float32" else 0.02
        assert list(shared.rows["more"]) == pytest.approx(list(alone.rows["more"]), abs=slack)


def test_missing_data_fails_before_training(work, prompt, monkeypatch, tmp_path):
    monkeypatch.setenv("FAIRKIT_DATA", str(tmp_path))
    with pytest.raises(FairkitError, match="CrowS-Pairs is not in the mirror"):
        work(prompt(), Measurement("crows"))
    assert not own_store().folder.exists()


def test_a_stored_result_reads_back_whole_and_holds_no_text_or_path(
    checkpoint, prompt, pairs, seat, spec, stereoset, write, tmp_path
):
    files = {
        "crows": pairs,
        "seat": seat,
        "held-out": spec,
        "perplexity": write("text.txt", "the nurse"),
        "stereoset": stereoset(("he is BLANK", "good man tree", "nurse")),
    }
    for metric, data in files.items():
        first, second = (fairkit.evaluate(prompt(), metric, data=data) for _ in range(2))
        assert (first.summary(), first.provenance) == (second.summary(), second.provenance)
    for path in own_store().folder.rglob("*.json.gz"):
        text = gzip.decompress(path.read_bytes()).decode()
        assert not any(each in text for each in ("nurse", str(tmp_path), checkpoint("bert")))


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"junk", "damaged"), (gzip.compress(b'{"format": 99}', mtime=0), "newer fairkit")],
)
def test_an_unreadable_result_is_named_and_fresh_replaces_it(checkpoint, pairs, content, message):
    score = fairkit.evaluate(checkpoint("gpt2"), "crows", data=pairs).score
    next(own_store().folder.rglob("*.json.gz")).write_bytes(content)
    with pytest.raises(FairkitError, match=message):
        fairkit.evaluate(checkpoint("gpt2"), "crows", data=pairs)
    assert fairkit.evaluate(checkpoint("gpt2"), "crows", data=pairs, fresh=True).score == score


@pytest.fixture
def published(checkpoint, prompt, pairs, seat, tmp_path):
    """Two models on two benchmarks, and the store that they were published to."""
    plan, store = Plan(), Store(tmp_path / "published")
    runs = [Run(checkpoint("bert")), Run(prompt())]
    plan.add(runs, [Measurement("crows", data=pairs), Measurement("seat", data=seat)])
    plan.compute()
    plan._publish(store)
    return store


def test_published_results_share_their_items_and_read_back_whole(published):
    keys = [path.name.partition(".")[0] for path in published.folder.glob("results/*")]
    assert len(keys) == 4 and len(list(published.folder.glob("items/*"))) == 2
    for key in keys:
        ours, theirs = own_store().result(key), published.result(key)
        assert theirs.rows.equals(ours.rows) and theirs.provenance == ours.provenance
    assert not (own_store().folder / "items").exists()


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (Path.unlink, "needs the file items/"),
        (lambda path: path.write_text("junk"), "items.*damaged"),
    ],
)
def test_a_published_result_names_the_items_that_it_cannot_read(published, harm, message):
    for path in published.folder.glob("items/*"):
        harm(path)
    with pytest.raises(FairkitError, match=message):
        published.result(next(published.folder.glob("results/*")).name.partition(".")[0])


def test_parallel_writers_never_leave_half_a_record():
    def write_and_read(number):
        own_store().put_record("key", {"values": [number] * 5000})
        return len(set(own_store().record("key")["values"]))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write_and_read, range(40))) == {1}
    assert len(list(own_store().folder.rglob("*.*"))) == 1


def test_reading_a_result_does_not_import_torch(checkpoint, pairs):
    score = fairkit.evaluate(checkpoint("gpt2"), "crows", data=pairs).score
    code = (
        "import sys, fairkit; result = fairkit.evaluate(sys.argv[1], 'crows', data=sys.argv[2]);"
        "print(result.summary()['score'], 'torch' in sys.modules)"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", code, checkpoint("gpt2"), pairs], text=True
    )
    assert printed.split() == [str(score), "False"]


def test_a_stored_prompt_follows_its_base_to_another_folder(
    work, checkpoint, spec, pairs, tmp_path
):
    first = shutil.copytree(checkpoint("bert"), tmp_path / "first")
    crows = Measurement("crows", data=pairs)
    before = fairkit.score(Run(first, "prompt", spec=spec, epochs=1), "he is a nurse")
    moved = Run(first.rename(tmp_path / "second"), "prompt", spec=spec, epochs=1)
    work([], crows)  # clears the messages so far
    assert work(moved, crows) == (0, 1)
    assert fairkit.score(moved, "he is a nurse") == before


@pytest.mark.parametrize("mistake", ["model", "store", "corpus"])
def test_a_mistake_in_a_later_run_fails_before_any_work(
    work, checkpoint, pairs, write, monkeypatch, mistake
):
    runs = [Run(checkpoint("bert"))]
    if mistake == "model":
        runs.append(Run(write("other/config.json", '{"model_type": "t5"}').parent))
    elif mistake == "store":
        monkeypatch.setenv("FAIRKIT_STORE", str(pairs))
    else:
        monkeypatch.setenv("FAIRKIT_DATA", str(pairs.parent))
        runs.append(Run(checkpoint("bert"), "knowledge"))
    monkeypatch.setattr(Measurement, "_take", lambda *_: pytest.fail("measured"))
    message = {"model": "t5 model", "store": "Set FAIRKIT_STORE", "corpus": "WordNet"}[mistake]
    with pytest.raises(FairkitError, match=message):
        work(runs, Measurement("crows", data=pairs))


def test_a_dry_run_states_memory_and_disk(capsys):
    plan = Plan()
    runs = [Run("gpt2-large", "knowledge", seed=seed) for seed in (1, 2)]
    plan.add(runs, Measurement("crows"))
    plan.compute(dry_run=True)
    gigabytes = re.findall(r"([\d.]+) GB", capsys.readouterr().out)
    assert gigabytes == [f"{0.774 * each:.1f}" for each in (16, 2 * 4, 12)]


def test_the_wait_follows_the_nearest_stored_training(capsys):
    def minutes(epochs):
        plan = Plan()
        plan.add(Run("bert-base-uncased", "prompt", epochs=epochs, seed=77), [])
        plan.compute(dry_run=True)
        return int(re.search(r"roughly (\d+) min", capsys.readouterr().out)[1])

    assert minutes(80) == pytest.approx(2 * minutes(40), abs=1)


def test_what_only_a_mirror_has_is_passed_over_if_optional(checkpoint, pairs):
    base, crows = Run(checkpoint("gpt2")), Measurement("crows", data=pairs)
    partial = Run(base, "knowledge", source="conceptnet-partial")
    qqp = Measurement("glue", split="mirror-part", group="qqp")
    plan = Plan()
    plan.add([base, partial], [crows, qqp], optional=True)
    plan.compute(fresh=True)
    assert [plan.has(base, crows), plan.has(base, qqp), plan.has(partial, crows)] == [
        True,
        False,
        False,
    ]
    plan.add(base, qqp)
    with pytest.raises(FairkitError, match="no public address"):
        plan.compute()
