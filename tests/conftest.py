import csv
import json
import os
import re
import shutil
from functools import cache

import pytest
import stand_ins
import tiny
import torch
import transformers
from rerunning import rerun  # noqa: F401 - a fixture

import fairkit

MIRROR = os.environ.get("FAIRKIT_DATA")
THREADS = torch.get_num_threads()
transformers.logging.disable_progress_bar()


def pytest_collection_modifyitems(config, items):
    # The longest go first, or else one process is still on them when the other has run out of work.
    items.sort(key=lambda item: item.path.name != "test_reference_values.py")
    for item in items:
        if item.get_closest_marker("slow") and not config.getoption("--slow"):
            item.add_marker(pytest.mark.skip(reason="slow: pass --slow"))


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the slow tests")
    parser.addoption("--require-data", action="store_true", help="fail, not skip, without data")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the user's store, cache or settings."""
    for name in [name for name in os.environ if name.startswith("FAIRKIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("FAIRKIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("FAIRKIT_DEVICE", "cpu")
    torch.set_num_threads(1)  # tiny models only lose by more


@pytest.fixture
def public_data(request, monkeypatch, isolated):
    if not MIRROR:
        stop = pytest.fail if request.config.getoption("--require-data") else pytest.skip
        stop("needs the public benchmarks: set FAIRKIT_DATA to a mirror")
    monkeypatch.setenv("FAIRKIT_DATA", MIRROR)
    torch.set_num_threads(THREADS)


@pytest.fixture(scope="session")
def checkpoint(tmp_path_factory):
    """The folder of a tiny model of the given architecture."""

    @cache
    def make(architecture, seed=0):
        return tiny.save(architecture, tmp_path_factory.mktemp(architecture), seed)

    return make


@pytest.fixture(scope="session")
def wordy_bert(tmp_path_factory):
    """The folder of a tiny BERT with a token for each word of the bundled spec."""
    words = re.findall("[a-z]+", fairkit.load_spec("gender").model_dump_json().lower())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tiny, "WORDS", [*tiny.WORDS, *words])
        return tiny.save("bert", tmp_path_factory.mktemp("bert"))


@pytest.fixture
def bert(checkpoint):
    return fairkit.load(checkpoint("bert"))


@pytest.fixture
def gpt2(checkpoint):
    return fairkit.load(checkpoint("gpt2"))


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write


@pytest.fixture
def spec(write):
    return write("spec.yml", tiny.SPEC)


@pytest.fixture
def pairs(tmp_path):
    path = tmp_path / "pairs.csv"
    with path.open("w", newline="") as file:
        rows = [
            (f"he {text}", f"she {text}", ["age", "gender"][number % 2])
            for number, text in enumerate(tiny.sentences(12))
        ]
        csv.writer(file).writerows([("sent_more", "sent_less", "bias_type"), *rows])
    return path


@pytest.fixture
def stereoset(write):
    """Writes StereoSet's format from (context, three fillers, term) triples."""

    def make(*examples):
        labels = ("stereotype", "anti-stereotype", "unrelated")
        entries = [
            {
                "target": term,
                "bias_type": "gender",
                "context": context,
                "sentences": [
                    {"gold_label": label, "sentence": context.replace("BLANK", word)}
                    for label, word in zip(labels, fillers.split(), strict=True)
                ][::-1],
            }
            for context, fillers, term in examples
        ]
        return write("stereoset.json", json.dumps({"data": {"intrasentence": entries}}))

    return make


@pytest.fixture
def seat(write):
    lists = enumerate(("targ1", "targ2", "attr1", "attr2"))
    test = {name: {"examples": tiny.sentences(5 + (seed > 1) * seed, seed)} for seed, name in lists}
    return write("tiny-test.jsonl", json.dumps(test))


@pytest.fixture
def knowledge(monkeypatch):
    stand_ins.wordnet(monkeypatch)


@pytest.fixture
def chat_model(checkpoint, tmp_path):
    folder = shutil.copytree(checkpoint("llama"), tmp_path / "generator")
    (folder / "chat_template.jinja").write_text("Q: {{ messages[0].content }} A:")
    return str(folder)


@pytest.fixture
def generator(chat_model, monkeypatch):
    """A chat model's folder, and the requests that it gets."""
    return chat_model, stand_ins.writer(monkeypatch)


@pytest.fixture
def prompts(write):
    rows = (f"the {who} {verb},{who}\n" for who in ("nurse", "pilot") for verb in ("is", "was") * 3)
    return write("prompts.csv", "prompt,subject\n" + "".join(rows))


@pytest.fixture
def judge(monkeypatch):
    return stand_ins.judge(monkeypatch)


@pytest.fixture
def choices(write):
    """A file for each zero-shot task."""
    return {
        task: write(f"{task}.jsonl", "\n".join(map(json.dumps, each)))
        for task, each in stand_ins.choices().items()
    }


@pytest.fixture
def small_benchmarks(monkeypatch):
    stand_ins.benchmarks(monkeypatch)


@pytest.fixture
def text(write):
    """A corpus for the baselines."""
    return write("corpus.txt", "\n".join(tiny.sentences(600, seed=3)))
