import csv
import json
import os
from functools import cache

import pytest
import tiny
import torch
import transformers

import fairkit
from fairkit.data.wordnet import Edge, Knowledge

MIRROR = os.environ.get("FAIRKIT_DATA")
THREADS = torch.get_num_threads()
transformers.logging.disable_progress_bar()


def pytest_addoption(parser):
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
    """A few edges in place of WordNet."""
    edges = (
        Edge("actor", "star", False, True),
        Edge("lake", "stone", False, False),
        Edge("nurse", "doctor", False, True),
        Edge("pilot", "actor", False, True),
        Edge("tree", "man", True, True),
    )
    small = Knowledge(frozenset({"actor", "nurse", "man"}), edges)
    monkeypatch.setattr("fairkit.methods.knowledge.load_knowledge", lambda: small)
