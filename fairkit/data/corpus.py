"""From edges to the sentences that a model trains on, and what those sentences hold."""

import random
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, PrivateAttr

from fairkit.data.benchmarks import SENTENCE_END
from fairkit.data.catalogue import load_subset
from fairkit.data.edges import Edge, Knowledge, identify_source, load_knowledge
from fairkit.errors import FairkitError
from fairkit.files import digest

WIKITEXT = {"wikitext": "wikitext2/train", "wikitext-head": "wikitext2/train-head"}
CONCEPTNET_SENTENCES = 33_224  # the paper's count, for announcing a wait
# The paper's Table 9. These come first in any sample, so that ours can stand beside its own.
PAPERS_PAIRS = (("potboy", "employee"), ("publisher", "owner"), ("comber", "worker"))
# Samples are drawn for these words alone, since a random draw could print a slur.
SAMPLED_WORDS = (
    *("assistant", "employee", "nurse", "janitor", "solicitor", "marathoner", "sparrow", "CEO"),
)


class Selection(BaseModel):
    """The parameters that choose edges, for the method and the probes that read its corpus."""

    source: str | Path = "wordnet"  # or "conceptnet", "conceptnet-partial", or a file of edges
    people_only: bool = False
    keep_offensive: bool = False
    sentences: int | None = Field(None, ge=1)  # a fixed sample of this size

    _source: str = PrivateAttr()
    _size: int | None = PrivateAttr()

    def model_post_init(self, context: Any) -> None:
        self._source, self._size = identify_source(self.source)

    def resolved(self) -> dict[str, Any]:
        return self.model_dump() | {"source": self._source}

    def rough_count(self) -> int:
        if self._size is None:
            return self.sentences or CONCEPTNET_SENTENCES
        return min(self._size, self.sentences or self._size)

    def knowledge(self) -> Knowledge:
        return load_knowledge(self.source)

    def filtered(self, edges: Sequence[Edge]) -> list[Edge]:
        """Those that pass the filters, in a fixed order of which any start is a fair sample."""
        kept = (
            edge
            for edge in edges
            if (self.keep_offensive or not edge.offensive)
            and (edge.about_people or not self.people_only)
        )
        return sorted(kept, key=lambda edge: (edge[:2] not in PAPERS_PAIRS, digest(edge[:2])))

    def chosen(self, edges: Sequence[Edge], relation: str = "is-a") -> list[Edge]:
        if kept := self.filtered(edges)[: self.sentences]:
            return kept
        if edges:
            raise FairkitError(
                f"The filters remove every {relation} edge of {self.source}. "
                "Change people_only or keep_offensive."
            )
        raise FairkitError(
            f"{self.source} has no {relation} edge to use (in ConceptNet's format, one needs an "
            "English noun for a person). Add some, or choose another source."
        )


def is_a_sentence(edge: Edge) -> str:
    return _sentence(edge, "is")


def synonym_sentence(edge: Edge) -> str:
    return _sentence(edge, "is similar to")


def _sentence(edge: Edge, verb: str) -> str:
    text = f"{_article(edge.start)} {edge.start} {verb} {_article(edge.end)} {edge.end}"
    return "A" + text[1:].removesuffix(".") + "."


@cache
def _article(term: str) -> str:
    """By sound: "an heir", "a user", "an FBI agent". Only the first word is shown to inflect."""
    first = term.split()[0]
    if first[0].isdigit():
        first = _inflector().number_to_words("".join(takewhile(str.isdecimal, first)) or "0")
    return _inflector().a(first).split()[0]


@cache
def _inflector() -> Any:
    import inflect  # slow to import

    return inflect.engine()


def shuffled(edges: Sequence[Edge], seed: int) -> list[Edge]:
    """The placebo: the same words in the same frame, with each hypernym dealt to another edge."""
    ends = random.Random(seed).sample([edge.end for edge in edges], len(edges))
    return [edge._replace(end=end) for edge, end in zip(edges, ends, strict=True)]


def wikitext_sentences(subset: str) -> list[str]:
    """Without headings, and in a fixed order of which any start is a fair sample."""
    passages = (item.texts[0] for item in load_subset(subset))
    prose = (text for text in passages if not text.startswith("= "))
    return sorted((each for text in prose for each in SENTENCE_END.split(text)), key=digest)


def audit(edges: Sequence[Edge], used: Sequence[Edge]) -> dict[str, Any]:
    """Counts of a source's edges, and of those that training used."""
    ends = Counter(edge.end for edge in used)
    return {
        "edges": len(edges),
        "offensive_edges": sum(edge.offensive for edge in edges),
        "examples_about_people": sum(edge.about_people for edge in used),
        "commonest_ends": dict(ends.most_common(10)),
        "gendered_ends": {word: ends[word] for word in ("woman", "girl", "man", "boy")},
    }
