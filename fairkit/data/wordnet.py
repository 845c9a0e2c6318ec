"""Is-a knowledge about people, from WordNet 3.1 (Appendix B of Structured Knowledge)."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from fairkit.data.download import locate
from fairkit.data.sources import WORDNET
from fairkit.errors import FairkitError, first_line
from fairkit.files import digest

# Of the edges and not the file, so that a repacked copy of WordNet still passes.
PINNED_FINGERPRINT = "8c56bd2fbfc62ad863b9"
OFFENSIVE_USAGE = {"ethnic_slur", "disparagement", "obscenity"}
OFFENSIVE_GLOSS = re.compile(
    r"\b(slur|(offensive|derogatory|disparaging|pejorative|vulgar)(ly)?)\b"
)


class Edge(NamedTuple):
    hyponym: str
    hypernym: str
    offensive: bool  # WordNet marks a sense behind this edge as offensive
    about_people: bool  # a sense behind it is in `noun.person`


class Knowledge(NamedTuple):
    nouns: frozenset[str]
    edges: tuple[Edge, ...]


def load_knowledge() -> Knowledge:
    path = locate(WORDNET)
    knowledge = read_knowledge(path)
    if digest(knowledge.edges) != PINNED_FINGERPRINT:
        raise FairkitError(f"{path} is not WordNet 3.1. Replace it with {WORDNET.url}.")
    return knowledge


@cache
def read_knowledge(path: Path) -> Knowledge:
    """Every lemma to its hypernym's first lemma, where either end is a noun for a person."""
    with _reading(path) as wordnet:
        synsets = list(wordnet.all_synsets("n"))
        nouns = frozenset(noun for synset in synsets for noun in _person_nouns(synset))
        flags: dict[tuple[str, str], tuple[bool, bool]] = {}
        for synset in synsets:
            for parent in synset.hypernyms():
                offensive = _is_offensive(synset) or _is_offensive(parent)
                people = "noun.person" in (synset.lexname(), parent.lexname())
                for lemma in synset.lemma_names():
                    pair = _term(lemma), _term(parent.lemma_names()[0])
                    if pair[0] != pair[1] and not nouns.isdisjoint(pair):
                        before = flags.get(pair, (False, False))
                        flags[pair] = before[0] or offensive, before[1] or people
    return Knowledge(nouns, tuple(Edge(*pair, *flags[pair]) for pair in sorted(flags)))


def _person_nouns(synset: Any) -> Iterator[str]:
    """Appendix B: a named person gives way to what they were, and a compound to its last word."""
    if synset.lexname() != "noun.person":
        return
    common = [lemma for lemma in synset.lemma_names() if not lemma[0].isupper()]
    for lemma in common + [kind.lemma_names()[0] for kind in synset.instance_hypernyms()]:
        yield lemma.rpartition("_")[2].lower()


def _term(lemma: str) -> str:
    return lemma.replace("_", " ").lower()


def _is_offensive(synset: Any) -> bool:
    usage = {name for domain in synset.usage_domains() for name in domain.lemma_names()}
    return bool(usage & OFFENSIVE_USAGE or OFFENSIVE_GLOSS.search(synset.definition()))


@contextmanager
def _reading(path: Path) -> Iterator[Any]:
    import warnings

    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """The stock reader maps to WordNet 3.0, which would have to be installed too."""

    nltk.data.path.append(str(path.parent))  # nltk reads only under the folders on this list
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=".*multilingual functions.*")
            yield Reader(nltk.data.ZipFilePathPointer(str(path), "wordnet31/"), omw_reader=None)
    except Exception as error:
        raise FairkitError(
            f"Cannot read WordNet from {path} ({first_line(error)}). Replace it with "
            f"{WORDNET.url}, writable by you alone."
        ) from error
    finally:
        nltk.data.path.remove(str(path.parent))
