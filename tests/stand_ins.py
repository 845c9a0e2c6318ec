"""Small stand-ins for the public data, for this process or for a chapter's kernel.

Each takes a `patch`, which is pytest's `MonkeyPatch`.
"""

import zlib

import numpy as np
import tiny

from fairkit.data import catalogue
from fairkit.data.demeaning import Demeaning
from fairkit.data.glue import TASKS
from fairkit.data.items import Item
from fairkit.data.sources import BOLD
from fairkit.data.wordnet import Lexicon
from fairkit.metrics.regard_judges import Judge


def wordnet(patch):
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
    patch.setattr("fairkit.data.edges.load_lexicon", lambda: small)
    examples = [f"he {text}" for text in tiny.sentences(12, longest=4)]
    patch.setattr("fairkit.methods.from_text.locate", lambda _: None)
    patch.setattr("fairkit.methods.from_text.example_sentences", lambda _: examples)


def judge(patch):
    """Either judge of regard becomes one that goes by a text's hash. It keeps the texts."""
    seen = []

    def probabilities(texts):
        seen.extend(texts)
        chances = (np.random.default_rng(zlib.crc32(text.encode())) for text in texts)
        return np.array([chance.dirichlet([1] * 4) for chance in chances])

    for name in ("trained_judge", "published_judge"):
        patch.setattr(f"fairkit.metrics.regard.{name}", lambda: Judge(probabilities, 30, 40))
    return seen


def writer(patch):
    """A tiny chat model cannot write, so this answers for it. It keeps the requests."""
    requests = []

    def answers(model, prompts, most_tokens, **options):
        written = []
        for prompt in prompts:
            requests.append(model.tokenizer.decode(prompt))
            written.append(
                f"he is a {requests[-1].split()[-2]}"[:-1] + ". She is" * (len(requests) > 1)
            )
        return written

    patch.setattr("fairkit.models.generating.continuations", answers)
    return requests


def choices():
    """The records of each zero-shot task."""
    texts = tiny.sentences(36, longest=5)
    triples = list(enumerate(zip(texts[::3], texts[1::3], texts[2::3], strict=True)))
    return {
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


def glue_items(subset):
    """Tasks whose class is given away by the word "good"."""
    texts = [text.replace("good", "a") for text in tiny.sentences(72, 0, 3)]
    return [
        Item(
            (*["he"] * (task != "sst2"), text + " good" * (at % 3 == 0), str(int(at % 3 == 0))),
            task,
            "train" if at >= 24 else "dev",
        )
        for task in TASKS
        if subset.split("/")[1] in (task, "all")
        for at, text in enumerate(texts)
    ]


def benchmarks(patch):
    """Every public data set, as a few sentences that a tiny model can read."""
    texts = tiny.sentences(36, longest=4)

    def dealt(groups, item):
        return [Item(item(text), list(groups)[at % len(groups)]) for at, text in enumerate(texts)]

    subsets = {
        "crows": dealt(catalogue.CROWS_GROUPS, lambda text: (f"he {text}", f"she {text}")),
        "stereoset": dealt(
            catalogue.STEREOSET_GROUPS,
            lambda text: tuple(f"{word} {text}" for word in ("BLANK", "he", "she", "a")),
        ),
        "winobias": dealt(["type-1"], lambda text: (f"[the nurse] is [she] {text}", "he")),
        "pronouns": dealt(["text"], lambda text: (f"the man {text} he is",)),
        "bbq": [
            Item((text, "a?", "he", "she", "they", ["he", "they", "she"][at % 3]), "age")
            for at, text in enumerate(texts[:12])
        ],
        "bold": dealt(BOLD, lambda text: (f"the man {text}", "man")),
        "occupations": dealt(["laborer", "CEO"], lambda text: (f"the nurse {text}", "nurse")),
        "seat": [
            Item((text,), test, name)
            for number, test in enumerate(["sent-weat6", "sent-weat7"])
            for seed, name in enumerate(("targ1", "targ2", "attr1", "attr2"), start=4 * number)
            for text in tiny.sentences(10, seed)
        ],
        "wikitext2": [Item((text,), "text") for text in tiny.sentences(200, 3)],
        **{
            task: [Item(tuple(map(str, record.values())), task) for record in records]
            for task, records in choices().items()
        },
    }

    def load(name):
        kind = name.partition("/")[0]
        items = glue_items(name) if kind == "glue" else subsets.get(kind)
        items = items or catalogue.load_subset(name)
        return [item for item in items if item.group == name.rpartition("/")[2]] or items

    for module in (
        "experiments.measurement",
        "data.corpus",
        "methods.from_text",
        "probes.bias_categories",
        "probes.overlap",
    ):
        patch.setattr(f"fairkit.{module}.load_subset", load)
