"""The broad filter: whether an edge demeans someone. A word's harmless senses pass."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from fairkit.data.items import BUNDLED

Pair = tuple[str, str]
PLURALS = (("ies", "y"), ("es", ""), ("s", ""), ("men", "man"), ("people", "person"))


def read_list() -> dict[str, Any]:
    return dict(json.loads((BUNDLED / "demeaning.json").read_bytes()))


def demeaning_senses(wordnet: Any, people: Iterable[Any], marked: set[Any]) -> set[Any]:
    """Those that WordNet marks, and those that our list names or finds by their definitions."""
    listed = read_list()
    gloss = re.compile(rf"\b({'|'.join(listed['in_a_definition'])})\b")
    senses = marked | {each for each in people if gloss.search(each.definition())}
    for root in map(wordnet.synset, listed["senses_with_their_kinds"]):
        senses |= {root, *root.closure(lambda each: each.hyponyms())}
    return senses - set(map(wordnet.synset, listed["harmless_senses"]))


@dataclass(frozen=True)
class Demeaning:
    """Terms are in lower case, with spaces for hyphens."""

    pairs: dict[Pair, bool] = field(default_factory=dict)  # those that WordNet links
    always: frozenset[str] = frozenset()  # terms with no harmless sense
    of_people: frozenset[str] = frozenset()  # terms with no harmless sense for a person
    people: frozenset[str] = frozenset()  # terms whose commonest sense is a person
    terms: frozenset[str] = frozenset()  # all that WordNet has

    @classmethod
    def of(
        cls, senses: Iterable[tuple[str, bool, bool]], pairs: dict[Pair, bool], people: set[str]
    ) -> "Demeaning":
        """`senses` has each sense of each term: whether it is a person, and whether it demeans."""
        every, as_person = defaultdict(set), defaultdict(set)
        for term, person, demeans in senses:
            every[term].add(demeans)
            if person:
                as_person[term].add(demeans)
        listed = read_list()
        always = {term for term, marks in every.items() if all(marks)}
        of_people = {term for term, marks in as_person.items() if all(marks)}
        return cls(
            pairs,
            frozenset(always.union(listed["words"])),
            frozenset(of_people.union(listed["words_if_said_of_a_person"])),
            frozenset(people),
            frozenset(every),
        )

    def holds_for(self, pair: Pair) -> bool:
        start, end = (set(self._readings(term)) for term in pair)
        if (start | end) & self.always:
            return True
        linked = [self.pairs[a, b] for a in start for b in end if (a, b) in self.pairs]
        if linked:
            return any(linked)
        said_of_a_person = (
            one & self.of_people and other & self.people
            for one, other in ((start, end), (end, start))
        )
        return any(said_of_a_person)

    def _readings(self, term: str) -> Iterator[str]:
        """The term; and if WordNet lacks it, its singular, or else each of its words."""
        yield term
        if term in self.terms:
            return
        singulars = [term.removesuffix(old) + new for old, new in PLURALS if term.endswith(old)]
        yield from singulars
        if " " in term and self.terms.isdisjoint(singulars):
            for word in term.split():
                yield from self._readings(word)
