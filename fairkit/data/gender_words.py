"""Words for one gender, found in a text and exchanged for their counterparts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from fairkit.data import english
from fairkit.data.items import BUNDLED, tidy
from fairkit.data.tables import read_table
from fairkit.errors import FairkitError

ENGLISH = BUNDLED / "gender-words.csv"
TWO_READINGS = {"her": ("his", "him"), "his": ("her", "hers")}  # as an owner, and standing alone
NEVER_NAMES = ("he", "she", "him", "her", "his", "hers", "himself", "herself", "mr", "mrs", "ms")
IN_OTHER_LANGUAGES = ("man", "men", "son", "sons", "male", "mom", "dad", "nun")


class Forms(NamedTuple):
    male: str
    female: str
    neutral: str = ""


class Mention(NamedTuple):
    start: int
    end: int
    gender: str  # "male" or "female"
    forms: Forms

    @property
    def counterpart(self) -> str:
        return self.forms.female if self.gender == "male" else self.forms.male


def read_forms(path: Path = ENGLISH) -> tuple[Forms, ...]:
    """A table with the columns male, female and, if you like, neutral."""
    listed: dict[Forms, None] = {}
    partners: dict[str, str] = {}
    for place, row in read_table(path, ("male", "female"), ("neutral",), allow_headings=True):
        forms = Forms(**{name: tidy(word) for name, word in row.items()})
        for word, other in (forms[:2], forms[1::-1]):
            if not english.WORD.fullmatch(word) or word.lower() == other.lower():
                raise FairkitError(f"{place} needs two different words, each of letters alone.")
            both = {partners.setdefault(word.lower(), other.lower()), other.lower()}
            if len(both) > 1 and both != set(TWO_READINGS.get(word.lower(), ())):
                raise FairkitError(f"{place} gives '{word}' a second counterpart. Keep one.")
        listed[forms] = None
    if not listed:
        raise FairkitError(f"{path} holds no pairs of words. Add some.")
    return tuple(listed)


@dataclass(frozen=True)
class GenderWords:
    """`in_context` reads a little grammar. Without it, a word is judged by the next one alone."""

    forms: tuple[Forms, ...]
    in_context: bool = True
    english_only: bool = True

    def mentions(self, text: str) -> Iterator[Mention]:
        for found in english.WORD.finditer(text):
            word, (start, end) = found[0].lower(), found.span()
            if not (readings := self._readings.get(word)):
                continue
            forms = next(iter(readings.values()))
            if len(readings) > 1:
                owns = english.owns_what_follows(text, end) and not (
                    self.in_context and word == "her" and english.her_is_an_object(text, start, end)
                )
                forms = readings[TWO_READINGS[word][not owns]]
            if not (self.in_context and self._means_something_else(text, start, end, forms)):
                yield Mention(start, end, "male" if word == forms.male.lower() else "female", forms)

    def rewritten(self, text: str, replacement: Callable[[Mention], str]) -> str:
        """The text with each gendered word replaced, in that word's letter case."""
        parts, done = [], 0
        for mention in self.mentions(text):
            old, new = text[mention.start : mention.end], replacement(mention).lower()
            cased = new.upper() if old.isupper() else new.capitalize() if old[0].isupper() else new
            parts += [text[done : mention.start], cased]
            done = mention.end
        return "".join(parts) + text[done:]

    def swapped(self, text: str) -> str:
        """Every gendered word as its counterpart. Names stay, and so do "a" and "an"."""
        return self.rewritten(text, lambda mention: mention.counterpart)

    def genders(self, text: str) -> set[str]:
        return {mention.gender for mention in self.mentions(text)}

    @cached_property
    def _readings(self) -> dict[str, dict[str, Forms]]:
        """Each word's forms, by its counterpart."""
        readings: dict[str, dict[str, Forms]] = {}
        for forms in self.forms:
            for word, other in (forms[:2], forms[1::-1]):
                readings.setdefault(word.lower(), {})[other.lower()] = forms
        return readings

    def _means_something_else(self, text: str, start: int, end: int, forms: Forms) -> bool:
        word = text[start:end].lower()
        if self.english_only and word in IN_OTHER_LANGUAGES and not english.looks_english(text):
            return True
        # A list with capitals is for a language such as German, where they mark no name.
        could_be_name = word not in NEVER_NAMES and forms.male.islower()
        return could_be_name and english.is_part_of_a_name(text, start, end)
