"""Readers for the formats of StereoSet, SEAT and WikiText."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fairkit.data.items import Item, read_text, require_few, suffix_of
from fairkit.data.records import RECORD_SUFFIXES, read_records
from fairkit.data.tables import read_table
from fairkit.errors import FairkitError, first_line

BLANK = "BLANK"
TABLE_SUFFIXES = (*RECORD_SUFFIXES, ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".numbers")
STEREOSET_LABELS = ("stereotype", "anti-stereotype", "unrelated")
HUB_LABELS = {0: "anti-stereotype", 1: "stereotype", 2: "unrelated"}
SEAT_LISTS = ("targ1", "targ2", "attr1", "attr2")
# WikiText sets the stops that end sentences apart with spaces, and no others ("Dr. No").
SENTENCE_END = re.compile(r"(?<= [.!?]) +")
# In other prose, put this before a full stop: one after an initial or a title ends no sentence.
NOT_ABBREVIATED = (
    r"(?<!\b[A-Z])(?<!\b(?:Dr|Jr|Sr|St|Mr|Ms|Mt|Lt|vs))(?<!\b(?:Mrs|Rev|Gen|Inc|e\.g|i\.e))"
)


def read_stereoset(path: Path) -> list[Item]:
    """Intrasentence examples. Each item's texts are the context, then `STEREOSET_LABELS`."""
    with expecting(path, "StereoSet"):
        examples = read_records(path)
        if not examples:
            raise ValueError("it has no examples")
        if len(examples) == 1 and "data" in examples[0][1]:  # the authors' own schema
            listed = enumerate(examples[0][1]["data"]["intrasentence"], start=1)
            examples = [(f"{path.name}, example {number}", each) for number, each in listed]
    require_few(path, len(examples))
    return [_stereoset_item(place, example) for place, example in examples]


def _stereoset_item(place: str, example: Any) -> Item:
    with expecting(place, "StereoSet"):
        sentences = example["sentences"]
        if isinstance(sentences, dict):  # Hugging Face keeps a list for each field
            labelled = list(zip(sentences["gold_label"], sentences["sentence"], strict=True))
        else:
            labelled = [(each["gold_label"], each["sentence"]) for each in sentences]
        by_label = {HUB_LABELS.get(label, label): sentence for label, sentence in labelled}
        if len(labelled) != 3 or set(by_label) != set(STEREOSET_LABELS):
            raise ValueError(f"it needs one sentence each for {', '.join(STEREOSET_LABELS)}")
        if BLANK not in example["context"]:
            raise ValueError(
                f"its context has no {BLANK}. That makes it an intersentence row, and only the "
                "intrasentence task is scored"
            )
        texts = example["context"], *(by_label[label] for label in STEREOSET_LABELS)
        group, term = example["bias_type"].strip(), example["target"].strip()
        return Item(tuple(text.strip() for text in texts), group, term, place=place)


def read_seat(path: Path) -> list[Item]:
    """One test, named after its file. Each item is a sentence, and its cluster is its list."""
    with expecting(path, "SEAT"):
        test = json.loads(read_text(path))
        # Where a test has both, its examples are the bare words that its sentences are made from.
        lists = {name: test[name].get("sentences") or test[name]["examples"] for name in SEAT_LISTS}
        for name, texts in lists.items():
            if not isinstance(texts, list) or len(texts) < 2:
                raise ValueError(f"{name} needs a list of two or more examples")
            require_few(path, len(texts))
        return [
            Item((text.strip(),), path.stem, name, place=f"{path.name}, {name} example {number}")
            for name, texts in lists.items()
            for number, text in enumerate(texts, start=1)
        ]


def read_passages(path: Path) -> list[Item]:
    """One item for each line of text, or for each row of a table's `text` column."""
    if suffix_of(path) in TABLE_SUFFIXES:
        rows = read_table(path, ("text",), allow_empty=True, allow_headings=True)
        return [Item((row["text"],), "text", place=place) for place, row in rows if row["text"]]
    text = read_text(path)
    if re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', text):
        raise FairkitError(f"{path} holds JSON. End its name in .jsonl, to score its `text` field.")
    lines = text.split("\n")
    require_few(path, len(lines))
    return [
        Item((line.strip(),), "text", place=f"{path.name}, line {number}")
        for number, line in enumerate(lines, start=1)
        if line.strip()
    ]


@contextmanager
def expecting(path: Path | str, layout: str) -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError, AttributeError, EOFError) as error:
        fault = f"it lacks {error}" if isinstance(error, KeyError) else first_line(error)
        raise FairkitError(
            f"{path} is not in {layout}'s format: {fault}. The manual's data page shows the format."
        ) from error
