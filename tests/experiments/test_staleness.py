"""The store never answers for something that has changed, and always for what has not."""

import shutil
from dataclasses import replace

import pytest

import fairkit
from fairkit import FairkitError, Measurement, Plan, Run
from fairkit.data import catalogue
from fairkit.data.items import BUNDLED
from fairkit.experiments.store import Store
from fairkit.files import starter_folder
from fairkit.methods.noise import Noise
from fairkit.models.hub import KNOWN, Known

NAME, OLD, NEW = "someone/model", "a" * 40, "b" * 40


@pytest.fixture
def publish(checkpoint, tmp_path, monkeypatch):
    """Makes a revision the newest, in an offline cache of the hub."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    repository = tmp_path / "hub/models--someone--model"

    def publish(commit):
        shutil.copytree(checkpoint("bert", int(commit == NEW)), repository / "snapshots" / commit)
        (repository / "refs").mkdir(exist_ok=True)
        (repository / "refs/main").write_text(commit)

    publish(OLD)
    return publish


@pytest.fixture
def rows(pairs):
    return lambda model, **how: fairkit.evaluate(model, "crows", data=pairs, **how).rows.to_dict()


@pytest.fixture
def unsteady(monkeypatch):
    """No two trainings end alike, as on two kinds of processor."""
    usual, seeds = Noise.apply, iter(range(100))
    monkeypatch.setattr(Noise, "apply", lambda _, model: usual(Noise(seed=next(seeds)), model))


@pytest.mark.parametrize("tuning", [None, "noise", "self-debias"])
def test_a_new_revision_is_measured_anew(publish, rows, checkpoint, tuning):
    run = Run(NAME, tuning)
    assert rows(run) == rows(Run(checkpoint("bert"), tuning))
    publish(NEW)
    assert rows(run) == rows(Run(checkpoint("bert", 1), tuning))


def test_a_pinned_model_stays_on_its_revision(publish, rows, checkpoint, monkeypatch):
    monkeypatch.setitem(KNOWN, NAME, Known(False, 1, OLD))
    publish(NEW)
    assert rows(NAME) == rows(checkpoint("bert"))


def test_every_shipped_result_is_on_a_pinned_revision():
    records = list(Store(starter_folder() / "book/results").records())
    tuned = {each["tuned_weights"]: each["revision"] for each in records}
    pinned = {name: each.revision for name, each in KNOWN.items()}
    for each in records:
        # A run on top of another has the revision of the checkpoint under both.
        below = tuned[each["base_weights"]] if "base_weights" in each else pinned[each["base"]]
        assert below and each["revision"] == below


@pytest.mark.parametrize("method", ["prompt", "self-debias"])
def test_an_adapter_keeps_the_revision_that_it_was_trained_on(
    publish, rows, spec, tmp_path, method
):
    settings = {"spec": spec, "epochs": 1} if method == "prompt" else {}
    expected = rows(fairkit.train(method, NAME, out=tmp_path / "out", **settings))
    publish(NEW)
    assert rows(tmp_path / "out") == expected
    shutil.rmtree(tmp_path / "hub/models--someone--model/snapshots" / OLD)
    with pytest.raises(FairkitError, match=OLD):
        fairkit.load(tmp_path / "out")


def test_a_folder_overwritten_after_its_run_poisons_nothing(checkpoint, rows, tmp_path):
    run = Run(shutil.copytree(checkpoint("bert"), tmp_path / "model"))
    shutil.copytree(checkpoint("bert", 1), tmp_path / "model", dirs_exist_ok=True)
    with pytest.raises(FairkitError, match="has changed"):
        rows(run)
    assert rows(checkpoint("bert")) == rows(fairkit.load(checkpoint("bert")))


def test_nor_does_a_file_of_edges(checkpoint, rows, write, knowledge):
    run = Run(checkpoint("gpt2"), "knowledge", source=write("a.csv", "hyponym,hypernym\na,man"))
    write("a.csv", "hyponym,hypernym\na,woman")
    for use in (rows, fairkit.load):
        with pytest.raises(FairkitError, match="has changed"):
            use(run)


@pytest.mark.parametrize("file", ["chat_template.jinja", "modeling.py"])
def test_a_folders_key_holds_its_template_and_code(checkpoint, spec, tmp_path, file):
    folder = shutil.copytree(checkpoint("llama"), tmp_path / "model")
    fairkit.train("prompt", folder, spec=spec, epochs=0, out=tmp_path / "out")
    runs = set()
    for content in ("# one", "# two"):
        (folder / file).write_text(content)
        runs |= {Run(folder), Run(tmp_path / "out")}
    assert len(runs) == 4
    assert fairkit.load(tmp_path / "out").prompt is not None  # the weights are still its own


def test_an_edit_to_a_bundled_file_changes_the_key(write, monkeypatch):
    before = Measurement("held-out"), Run("gpt2", "cda", swap="next-word")
    spec = write("gender.yml", (BUNDLED / "gender.yml").read_text().replace("accountant", "clown"))
    edited = replace(catalogue.SUBSETS["held-out/gender"], files=(spec,))
    monkeypatch.setitem(catalogue.SUBSETS, "held-out/gender", edited)
    words = write("words.csv", (BUNDLED / "gender-words.csv").read_text() + "lad,lass,child\n")
    monkeypatch.setattr("fairkit.methods.from_text.ENGLISH", words)
    assert Measurement("held-out") != before[0]
    assert Run("gpt2", "cda", swap="next-word") != before[1]


def test_training_again_retires_all_that_rests_on_the_old_weights(checkpoint, rows, spec, unsteady):
    noisy = Run(checkpoint("bert"), "noise")
    stacked = Run(noisy, "prompt", spec=spec, epochs=1)
    before = [rows(noisy), rows(stacked)]
    rows(noisy, rule="unmasked", fresh=True)
    for run, old in zip((noisy, stacked), before, strict=True):
        assert old != rows(run) == rows(fairkit.load(run))
    assert fairkit.load(stacked).training["base_weights"] == Plan().training(noisy)["tuned_weights"]


def test_a_plan_that_must_train_again_measures_all_from_the_new_weights(
    checkpoint, pairs, unsteady
):
    run, plan = Run(checkpoint("bert"), "noise"), Plan()
    first, second = (Measurement("crows", data=pairs, rule=each) for each in ("unmasked", None))
    plan.add(run, first)
    plan.compute()
    shutil.rmtree(plan.folder(run))  # as for a shipped run, whose weights do not ship
    plan.add(run, second)
    plan.compute()
    assert len({plan[run, each].provenance["tuned_weights"] for each in (first, second)}) == 1
    assert not plan.repeated_trainings()


def test_shipped_results_of_a_repeated_training_are_pointed_out(
    checkpoint, pairs, unsteady, tmp_path, monkeypatch
):
    shipped, run = Store(tmp_path / "shipped"), Run(checkpoint("bert"), "noise")
    monkeypatch.setattr("fairkit.experiments.store.shipped_store", lambda: shipped)
    measurements = [Measurement("crows", data=pairs, rule=each) for each in ("unmasked", None)]
    for each in measurements:
        plan = Plan()
        plan.add(run, each)
        plan.compute(fresh=True)
        plan._publish(shipped)
    monkeypatch.setenv("FAIRKIT_SHIPPED_ONLY", "1")
    plan = Plan()
    plan.add(run, measurements)
    assert plan.repeated_trainings() == [run]


@pytest.mark.parametrize(
    ("model", "method", "typed", "same"),
    [
        ("gpt2", "self-debias", {"decay": 50}, True),
        ("gpt2", "knowledge", {"learning_rate": 2e-5, "stop_at": 1}, True),
        ("roberta-base", "knowledge", {"learning_rate": "4e-5"}, True),
        ("roberta-base", "knowledge", {"learning_rate": 2e-5}, False),
        ("roberta-base", "prompt", {"dropout": True}, True),
        ("gpt2", "prompt", {"dropout": True}, False),
    ],
)
def test_typing_a_default_changes_no_key(model, method, typed, same):
    assert (Run(model, method, **typed) == Run(model, method)) == same


def test_nor_does_it_for_a_folder(checkpoint):
    assert Run(checkpoint("llama"), "knowledge", learning_rate=2e-5) == Run(
        checkpoint("llama"), "knowledge"
    )
