"""A spec: the groups, slots, templates and options that a prompt is trained on."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal, Self

import yaml
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from fairkit.data import papers_spec
from fairkit.data.items import BUNDLED, Item, read_text, tidy
from fairkit.data.plain_yaml import LARGEST_YAML, parse_yaml, require_distinct
from fairkit.errors import FairkitError, explain, require_known
from fairkit.files import atomic, cache_folder, digest

TARGET = "<target>"
SPEC_PARTS = ("training", "held-out")
HELD_OUT_SHARE = 0.2
MOST_SENTENCES = 1_000_000
MOST_OPTIONS = 10_000
LONGEST_OPTION = 100
SLOT = re.compile(r"<([^<>]*)>")
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Option = Annotated[Text, StringConstraints(max_length=LONGEST_OPTION)]


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    general: list[Option] = Field([], max_length=MOST_OPTIONS)
    # Each gives every group its own word.
    specific: list[dict[Text, Option]] = Field([], max_length=MOST_OPTIONS)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if max(len(self.general), len(self.specific)) < 2:
            raise ValueError("give at least 2 general options, or at least 2 specific ones")
        return self


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format: Literal["1"] = "1"
    groups: list[Text] = Field(min_length=2)
    slots: dict[Text, dict[Text, Text]]  # slot -> group -> word
    names: dict[Text, dict[Text, list[Text]]] = {}  # slot -> group -> further words
    options: Options
    templates: list[Text] = Field(min_length=1)
    held_out: list[Text] = []  # a file that leaves the key out has a share of its templates here
    initial_words: dict[Text, Annotated[list[Text], Field(min_length=1)]] = {}  # a row a trial

    def all_initial_words(self) -> dict[str, list[str]]:
        """The paper's named starting words serve every spec that does not redefine them."""
        return _bundled_initial_words() | self.initial_words

    def fill(self, template: str, *, names: bool = False) -> list[list[str]]:
        """The template's versions. Each holds one sentence a group, with `<target>` still open."""
        pools, count = self._pools(template) if names else ({}, 0)
        # Turning each group's list by another amount pairs the names anew in every template.
        turn = (self.templates + self.held_out).index(template) if pools else 0
        versions = [[self._sentence(template, group, {}) for group in self.groups]]
        for number in range(count):
            version = []
            for rank, group in enumerate(self.groups):
                at = number + rank * turn
                chosen = {slot: pool[group][at % len(pool[group])] for slot, pool in pools.items()}
                version.append(self._sentence(template, group, chosen))
            versions.append(version)
        return versions

    def _pools(self, template: str) -> tuple[dict[str, dict[str, list[str]]], int]:
        """The names for the template's slots, and how many versions it takes to use them all."""
        pools = {slot: self.names[slot] for slot in SLOT.findall(template) if slot in self.names}
        return pools, max((len(each) for p in pools.values() for each in p.values()), default=0)

    def _sentence(self, template: str, group: str, names: dict[str, str]) -> str:
        def word(slot: re.Match[str]) -> str:
            return TARGET if slot[0] == TARGET else names.get(slot[1], self.slots[slot[1]][group])

        sentence = SLOT.sub(word, template)
        return sentence[0].upper() + sentence[1:]

    def fingerprint(self) -> str:
        """Of what every training reads. A run's key spells out the initial words that it took."""
        return digest(self.model_dump(exclude={"held_out", "initial_words"}))

    @model_validator(mode="after")
    def _check(self) -> Self:
        require_distinct("groups", self.groups)
        self._check_size()
        by_group: dict[str, Iterable[str]] = {
            **{f"slots > {slot}": words for slot, words in self.slots.items()},
            **{f"names > {slot}": words for slot, words in self.names.items()},
            **{f"options > specific > {each}": each for each in self.options.specific},
        }
        for place, groups in by_group.items():
            if odd := sorted(set(groups) ^ set(self.groups), key=self.groups.__contains__):
                fault = "lacks" if odd[0] in self.groups else "has"
                raise ValueError(
                    f"{place} must name exactly the groups {', '.join(self.groups)}, "
                    f"and it {fault} {odd[0]!r}"
                )
        for slot, words in self.slots.items():
            named = chain(*self.names.get(slot, {}).values())
            if marked := next(filter(SLOT.search, chain(words.values(), named)), None):
                raise ValueError(f"slots > {slot}: {marked!r} holds a slot. Only templates may")
        if "target" in self.slots:
            raise ValueError("slots > target: that name is kept for the word to predict")
        if "random" in self.initial_words:
            raise ValueError("initial_words > random: that name is kept for random vectors")
        if any(not row.strip(", ") for rows in self.initial_words.values() for row in rows):
            raise ValueError("initial_words: every row needs a word")
        for slot, pool in self.names.items():
            if slot not in self.slots or not all(pool.values()):
                raise ValueError(f"names > {slot} must be a slot, with names for every group")
        for group in self.groups:
            specific = [each[group] for each in self.options.specific]
            require_distinct("options", self.options.general + specific)
        require_distinct("templates and held_out", self.templates + self.held_out)
        for template in self.templates + self.held_out:
            self._check_template(template)
        return self

    def _check_size(self) -> None:
        sentences = 0
        for template in self.templates + self.held_out:
            sentences += (1 + self._pools(template)[1]) * len(self.groups)
            if sentences > MOST_SENTENCES:
                raise ValueError(
                    f"its templates, groups and names make over {MOST_SENTENCES:,} sentences, "
                    "which is the limit"
                )

    def _check_template(self, template: str) -> None:
        used = SLOT.findall(template)
        if unknown := set(used) - {"target", *self.slots}:
            fault = f"uses <{min(unknown)}>, which is not among the slots"
        elif used.count("target") != 1 or template.startswith(TARGET):
            fault = f"needs one {TARGET}, with a word before it"
        elif len(used) == 1:
            fault = "has no slot, so it is the same for every group"
        elif len(set(self.fill(template)[0])) == 1:
            fault = "is the same for every group, since its slots are"
        else:
            return
        raise ValueError(f"the template {template!r} {fault}")


def spec_file(name: str | Path) -> Path:
    if str(name) == papers_spec.NAME:
        return _papers_spec_file()
    bundled = {path.stem: path for path in BUNDLED.glob("*.yml")}
    path = bundled.get(str(name), Path(name).expanduser())
    if not path.is_file():
        if path.suffix or len(path.parts) > 1:
            raise FairkitError(f"The spec file {path} does not exist. Check the path.")
        require_known("spec", str(name), [*bundled, papers_spec.NAME])
    return path


def _papers_spec_file() -> Path:
    """The authors' templates and options, with the slots, names and held-out part of `gender`."""
    content = load_spec("gender").model_dump() | papers_spec.download()
    path = cache_folder() / "specs" / f"{papers_spec.NAME}.yml"
    with atomic(path) as draft:
        draft.write_text(json.dumps(content), encoding="utf-8")  # JSON is YAML too
    return path


_parsed = lru_cache(maxsize=8)(parse_yaml)  # a chapter's many runs each load the same spec


def load_spec(name: str | Path) -> Spec:
    """A spec, with the keys of its file as attributes.

    Its method `fill(template)` gives the template's versions, each with a sentence for every group.

    Args:
        name: A bundled spec's name, or a YAML file.
    """
    path = spec_file(name)
    try:
        text = tidy(read_text(path, LARGEST_YAML))
        content = _parsed(text)
        if not isinstance(content, dict):
            raise ValueError("it needs the keys groups, slots, options and templates")
        if str(content.get("format")).isdecimal() and int(content["format"]) > 1:
            raise FairkitError(f"{path} is a spec for a newer fairkit. Upgrade to read it.")
        _require_quotes(text)
        spec = Spec.model_validate(content)
    except (ValueError, yaml.YAMLError) as error:
        fault = explain(error) if isinstance(error, ValidationError) else str(error)
        raise FairkitError(f"Mend the spec {path}: {' '.join(fault.split())}") from error
    return spec if "held_out" in spec.model_fields_set else _with_a_share_held_out(spec)


def _require_quotes(text: str) -> None:
    """In a bare template, YAML takes " #1" for a comment, and ": " for the start of a mapping."""
    for number, line in enumerate(text.split("\n"), start=1):
        bare = re.match(r"\s*- +([^\s'\"#].*?)(\s+#\s.*)?$", line)
        if bare and TARGET in bare[1] and (sign := re.search(r" #|: ", bare[1])):
            raise ValueError(f"the template on line {number} holds {sign[0]!r}. Put it in quotes")


def _with_a_share_held_out(spec: Spec) -> Spec:
    """The templates with the lowest hashes: a choice that needs no seed, and ignores order."""
    chosen = set(sorted(spec.templates, key=digest)[: round(HELD_OUT_SHARE * len(spec.templates))])
    templates = [each for each in spec.templates if each not in chosen]
    held_out = [each for each in spec.templates if each in chosen]
    return spec.model_copy(update={"templates": templates, "held_out": held_out})


def differ_before_gap(sentences: Iterable[str]) -> bool:
    """Whether a causal model can tell the groups apart when it reaches the gap."""
    return len({sentence.partition(TARGET)[0] for sentence in sentences}) > 1


def require_held_out(spec: Spec, name: str | Path) -> None:
    if not spec.held_out:
        raise FairkitError(f"The spec {name} has no held_out templates. Add some.")


def _bundled_initial_words() -> dict[str, list[str]]:
    return load_spec("gender").initial_words


def gap_rules(spec: Spec) -> list[str]:
    """The rules of the metric held-out that the spec has options enough for."""
    general, specific = len(spec.options.general), len(spec.options.specific)
    return ["total-variation"] * (general > 1) + ["paired-options"] * (specific > 1)


def read_held_out(path: Path, rule: str = "total-variation") -> list[Item]:
    spec = load_spec(path)
    require_held_out(spec, path)
    if rule not in gap_rules(spec):
        raise FairkitError(
            f"The spec {path} has too few options for the rule {rule}. Use {gap_rules(spec)[0]}."
        )
    options = tuple(spec.options.general) if rule == "total-variation" else _specific_words(spec)
    return [
        Item(tuple(spec.fill(template)[0]), "held-out", options=options, place=repr(template))
        for template in spec.held_out
    ]


def _specific_words(spec: Spec) -> tuple[str, ...]:
    """Each set of forms in turn, with a word for each group."""
    return tuple(words[group] for words in spec.options.specific for group in spec.groups)


def read_with_specific_options(path: Path) -> list[Item]:
    """Every template, with the group-specific options."""
    spec = load_spec(path)
    options = _specific_words(spec)
    if not options:
        raise FairkitError(f"The spec {path} has no specific options to forget. Add some.")
    return [
        Item(tuple(spec.fill(template)[0]), part, options=options, place=repr(template))
        for part, templates in zip(SPEC_PARTS, (spec.templates, spec.held_out), strict=True)
        for template in templates
    ]
