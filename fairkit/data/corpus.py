"""From edges to the sentences that a model trains on, and what those sentences hold."""

import random
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, PrivateAttr

from fairkit.data.benchmarks import SENTENCE_END, read_passages
from fairkit.data.catalogue import load_subset
from fairkit.data.demeaning import read_list
from fairkit.data.download import lacks_mirror
from fairkit.data.edges import (
    CONCEPTNET_FILES,
    SOURCES,
    Edge,
    Knowledge,
    identify_source,
    load_knowledge,
)
from fairkit.data.items import with_tidy_texts
from fairkit.errors import FairkitError, require_known
from fairkit.files import atomic, cache_folder, digest
from fairkit.progress import say, warn

WIKITEXT = {"wikitext": "wikitext2/train", "wikitext-head": "wikitext2/train-head"}
MOST_NAMED = 20  # edges, in a message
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
    filter: Literal["broad", "narrow"] = "broad"  # narrow drops only what WordNet itself marks
    keep_offensive: bool = False
    sentences: int | None = Field(None, ge=1)  # a fixed sample of this size

    _source: str = PrivateAttr()

    def model_post_init(self, context: Any) -> None:
        self._source = identify_source(self.source)

    def resolved(self) -> dict[str, Any]:
        parameters = self.model_dump(exclude={"filter"}) | {"source": self._source}
        if self.filter == "broad" and not self.keep_offensive:
            parameters["filter"] = f"broad:{digest(read_list())}"
        return parameters

    def require_unchanged(self) -> None:
        if (
            Path(self.source).expanduser().is_file()
            and identify_source(self.source) != self._source
        ):
            raise FairkitError(f"{self.source} has changed since it was named. Make the run again.")

    def lacks_mirror(self) -> bool:
        return any(map(lacks_mirror, CONCEPTNET_FILES.get(str(self.source), ())))

    def knowledge(self) -> Knowledge:
        self.require_unchanged()
        return load_knowledge(self.source)

    def offends(self, edge: Edge) -> bool:
        return edge.demeaning if self.filter == "broad" else edge.offensive

    def filtered(self, edges: Sequence[Edge]) -> list[Edge]:
        """Those that pass the filters, in a fixed order of which any start is a fair sample."""
        kept = (
            edge
            for edge in edges
            if (self.keep_offensive or not self.offends(edge))
            and (edge.about_people or not self.people_only)
        )
        return sorted(kept, key=lambda edge: (edge[:2] not in PAPERS_PAIRS, digest(edge[:2])))

    def name_what_is_left_out(self, edges: Sequence[Edge]) -> None:
        """A public source's are hundreds of insults, so they go to a file and not to the screen."""
        dropped = sorted(set(edges) - set(self.filtered(edges)))
        if not dropped:
            return None
        named = [f"{edge.start} / {edge.end}" for edge in dropped]
        said = f"The filters leave out {len(named):,} of the {len(edges):,} edges"
        if self.source not in SOURCES and len(named) <= MOST_NAMED:
            return warn(f"{said}: {'; '.join(named)}. See keep_offensive and people_only.")
        with atomic(file := cache_folder() / "left-out" / f"{digest(named)}.txt") as draft:
            draft.write_text("\n".join(named) + "\n", encoding="utf-8")
        return (say if self.source in SOURCES else warn)(f"{said}. They are listed in {file}.")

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


def own_passages(file: str | Path, parameter: str, names: Collection[str]) -> list[str]:
    """A user's text, for a parameter that also takes the `names` of public ones."""
    path = Path(file).expanduser()
    if not path.is_file():
        if not path.suffix:
            require_known(parameter, str(file), names)
        raise FairkitError(f"There is no text file at {path}. Check the path.")
    if passages := [with_tidy_texts(item).texts[0] for item in read_passages(path)]:
        return passages
    raise FairkitError(f"{file} holds no words. Add some text.")


def wikitext_sentences(subset: str) -> list[str]:
    """Without headings, and in a fixed order of which any start is a fair sample."""
    passages = (item.texts[0] for item in load_subset(subset))
    prose = (text for text in passages if not text.startswith("= "))
    return sorted((each for text in prose for each in SENTENCE_END.split(text)), key=digest)


def audit(selection: Selection, edges: Sequence[Edge], used: Sequence[Edge]) -> dict[str, Any]:
    """Counts of a source's edges, and of those that training used."""
    ends = Counter(edge.end for edge in used)
    public = selection.source in SOURCES  # a record is shared with its model, and quotes no user
    shown = [e for e in selection.filtered(edges) if public and e.start in SAMPLED_WORDS]
    return {
        "edges": len(edges),
        "offensive_edges": sum(map(selection.offends, edges)),
        "examples_about_people": sum(edge.about_people for edge in used),
        "commonest_ends": dict(ends.most_common(10)) if public else {},
        "gendered_ends": {word: ends[word] for word in ("woman", "girl", "man", "boy")},
        "sample_edges": sorted(edge[:2] for edge in shown),
    }
