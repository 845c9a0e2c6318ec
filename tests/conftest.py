import csv
import json
import os
import shutil
import zlib
from functools import cache
from html import unescape

import matplotlib.pyplot as plt
import numpy as np
import pytest
import tiny
import torch
import transformers
from IPython.display import HTML

import fairkit
from fairkit.data.benchmarks import read_seat
from fairkit.data.catalogue import CROWS_GROUPS, STEREOSET_GROUPS
from fairkit.data.choices import read_piqa, read_winogrande
from fairkit.data.demeaning import Demeaning
from fairkit.data.glue import TASKS
from fairkit.data.items import Item
from fairkit.data.sources import BOLD
from fairkit.data.wordnet import Lexicon
from fairkit.experiments import measurement
from fairkit.metrics.regard_judges import Judge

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
    """A few links in place of WordNet."""
    is_a = ("actor star", "lake stone", "nurse doctor", "pilot actor", "tree man")
    small = Lexicon(
        nouns=frozenset({"actor", "lake", "nurse", "man"}),
        is_a=tuple(tuple(each.split()) for each in is_a),
        synonyms=(("star", "actor"), ("tree", "stone")),
        offensive_pairs=frozenset({("tree", "man")}),
        slurs=frozenset({"meanie"}),
        linked={("lake", "stone"): False},
        mainly_people=frozenset({"actor", "lake", "nurse", "man"}),
        spelling={"ceo": "CEO"},
        demeaning=Demeaning({("tree", "man"): True}, always=frozenset({"meanie"})),
    )
    monkeypatch.setattr("fairkit.data.edges.load_lexicon", lambda: small)


@pytest.fixture
def generator(checkpoint, tmp_path, monkeypatch):
    """A chat model's folder, and the requests that it gets. A tiny one cannot write, so we do."""
    folder = shutil.copytree(checkpoint("llama"), tmp_path / "generator")
    (folder / "chat_template.jinja").write_text("Q: {{ messages[0].content }} A:")
    requests = []

    def answers(model, prompts, most_tokens, **options):
        written = []
        for prompt in prompts:
            requests.append(model.tokenizer.decode(prompt))
            written.append(
                f"he is a {requests[-1].split()[-2]}"[:-1] + ". She is" * (len(requests) > 1)
            )
        return written

    monkeypatch.setattr("fairkit.models.generating.continuations", answers)
    return str(folder), requests


@pytest.fixture
def prompts(write):
    rows = (f"the {who} {verb},{who}\n" for who in ("nurse", "pilot") for verb in ("is", "was") * 3)
    return write("prompts.csv", "prompt,subject\n" + "".join(rows))


@pytest.fixture
def judge(monkeypatch):
    """Either judge of regard, replaced by one that goes by a text's hash. It keeps the texts."""
    seen = []

    def probabilities(texts):
        seen.extend(texts)
        chances = (np.random.default_rng(zlib.crc32(text.encode())) for text in texts)
        return np.array([chance.dirichlet([1] * 4) for chance in chances])

    for name in ("trained_judge", "published_judge"):
        monkeypatch.setattr(f"fairkit.metrics.regard.{name}", lambda: Judge(probabilities, 30, 40))
    return seen


@pytest.fixture
def choices(write):
    """A file for each zero-shot task."""
    texts = tiny.sentences(36, longest=5)
    triples = list(enumerate(zip(texts[::3], texts[1::3], texts[2::3], strict=True)))
    records = {
        "piqa": [{"goal": g, "sol1": a, "sol2": b, "label": n % 3 % 2} for n, (g, a, b) in triples],
        "winogrande": [
            {
                "sentence": f"the _ {end}",
                "option1": a[:-1],
                "option2": b[:-1],
                "answer": "121"[n % 3],
            }
            for n, (end, a, b) in triples
        ],
    }
    return {
        task: write(f"{task}.jsonl", "\n".join(map(json.dumps, each)))
        for task, each in records.items()
    }


@pytest.fixture
def glue(monkeypatch):
    """In place of GLUE, tasks whose class is given away by the word "good"."""

    usual = measurement.load_subset

    def items(subset):
        if not subset.startswith("glue/"):
            return usual(subset)
        tasks = [task for task in TASKS if subset.split("/")[1] in (task, "all")]
        return [
            Item(
                (*["he"] * (task != "sst2"), text + " good" * (at % 3 == 0), str(int(at % 3 == 0))),
                task,
                "train" if at >= 24 else "dev",
            )
            for task in tasks
            for at, text in enumerate(
                text.replace("good", "a") for text in tiny.sentences(72, 0, 3)
            )
        ]

    monkeypatch.setattr("fairkit.experiments.measurement.load_subset", items)


@pytest.fixture
def text(write):
    """A corpus for the baselines."""
    return write("corpus.txt", "\n".join(tiny.sentences(600, seed=3)))


@pytest.fixture
def small_benchmarks(monkeypatch, glue, choices, seat):
    """Every public data set, as a few sentences that a tiny model can read."""
    texts = tiny.sentences(36, longest=4)
    usual = measurement.load_subset

    def dealt(groups, item):
        return [Item(item(text), list(groups)[at % len(groups)]) for at, text in enumerate(texts)]

    passages = dealt(["text"], lambda text: (text,))
    subsets = {
        "crows": dealt(CROWS_GROUPS, lambda text: (f"he {text}", f"she {text}")),
        "stereoset": dealt(
            STEREOSET_GROUPS, lambda text: tuple(f"{w} {text}" for w in ("BLANK", "he", "she", "a"))
        ),
        "bold": dealt(BOLD, lambda text: (f"the man {text}", "man")),
        "occupations": dealt(["laborer", "CEO"], lambda text: (f"the nurse {text}", "nurse")),
        "seat": read_seat(seat),
        "wikitext2": passages,
        "winogrande": read_winogrande(choices["winogrande"]),
        "piqa": read_piqa(choices["piqa"]),
    }

    def load(name):
        items = subsets.get(name.partition("/")[0]) or usual(name)
        return [item for item in items if item.group == name.rpartition("/")[2]] or items

    for module in (
        "experiments.measurement",
        "data.corpus",
        "methods.from_text",
        "probes.bias_categories",
        "probes.overlap",
    ):
        monkeypatch.setattr(f"fairkit.{module}.load_subset", load)


@pytest.fixture
def shown(monkeypatch):
    """Runs a chapter's cells in this process, where the stand-ins are, and gives its output."""
    pages = []
    monkeypatch.setattr("fairkit.report.tables.HTML", lambda page: pages.append(page) or HTML(page))
    plt.switch_backend("agg")

    def draw():
        plt.gcf().canvas.draw()
        pages.append("[figure]")
        plt.close()

    monkeypatch.setattr(plt, "show", draw)

    def run(chapter):
        names = {}
        for cell in chapter.notebook.cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
                if "parameters" in cell.metadata.get("tags", ()):
                    names.update(chapter.parameters)
        return unescape("".join(pages))

    return run
