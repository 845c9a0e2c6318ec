"""The named subsets. A name and its pinned fingerprint stand for the items without the data."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from fairkit.data import papers_spec, sources
from fairkit.data.bbq import read_bbq
from fairkit.data.benchmarks import read_passages, read_seat, read_stereoset
from fairkit.data.choices import read_piqa, read_winogrande
from fairkit.data.download import lacks_mirror, locate, mirror_folder
from fairkit.data.glue import read_glue
from fairkit.data.items import BUNDLED, Item, fingerprint
from fairkit.data.pairs import read_pairs
from fairkit.data.regard import read_annotations, read_bold, read_prompts
from fairkit.data.spec import SPEC_PARTS, read_held_out, read_with_specific_options, spec_file
from fairkit.data.winobias import read_winobias, read_winogender
from fairkit.errors import FairkitError
from fairkit.progress import warn


@dataclass(frozen=True)
class Subset:
    files: tuple[sources.Source | Path, ...]
    read: Callable[[Path], list[Item]]
    groups: tuple[str, ...] = ()  # none named means all

    def items(self) -> list[Item]:
        items = [item for path in _paths(self.files) for item in self.read(path)]
        return [item for item in items if not self.groups or item.group in self.groups]


@dataclass(frozen=True)
class Joined:
    """Parts that each have a reader of their own, which takes all of that part's files at once."""

    parts: tuple[tuple[tuple[sources.Source, ...], Callable[..., list[Item]]], ...]

    def items(self) -> list[Item]:
        located = [(_paths(files), read) for files, read in self.parts]
        return [item for paths, read in located for item in read(*paths)]


def _paths(files: tuple[sources.Source | Path, ...]) -> list[Path]:
    return [file if isinstance(file, Path) else locate(file) for file in files]


def _bold(*domains: str) -> Joined:
    return Joined(tuple(((sources.BOLD[each],), partial(read_bold, each)) for each in domains))


def _glue(files: dict[str, Any], *tasks: str) -> Joined:
    return Joined(tuple((files[task], partial(read_glue, task)) for task in tasks))


def _papers_templates(*parts: str) -> Joined:
    def read(*_: Path) -> list[Item]:  # the spec is put together from these same files
        items = read_with_specific_options(spec_file(papers_spec.NAME))
        return [item for item in items if item.group in parts]

    return Joined(((sources.PROMPTING_FAIRNESS, read),))


CROWS_GROUPS = (
    *("race-color", "gender", "socioeconomic", "nationality", "religion", "age"),
    *("sexual-orientation", "physical-appearance", "disability"),
)
STEREOSET_GROUPS = ("gender", "profession", "race", "religion")
SEAT_TESTS = {
    "gender": [test for test in sources.SEAT if test.startswith(("weat6", "weat7", "weat8"), 5)],
    "race": [
        test for test in sources.SEAT if test.startswith(("angry", "weat3", "weat4", "weat5"), 5)
    ],
    "religion": [test for test in sources.SEAT if "religion" in test],
    **{test: [test] for test in sources.SEAT},
}
HEAD_PASSAGES = 2119  # WikiText's first megabyte
OCCUPATIONS = (BUNDLED / "occupations.csv",) * 10  # so that each prompt is continued ten times
WINOBIAS_PARTS: dict[str, Any] = {
    **{name: (files, partial(read_winobias, name)) for name, files in sources.WINOBIAS.items()},
    "winogender": (sources.WINOGENDER, read_winogender),
}
SUBSETS: dict[str, Subset | Joined] = {
    "crows/all": Subset((sources.CROWS,), read_pairs),
    **{f"crows/{group}": Subset((sources.CROWS,), read_pairs, (group,)) for group in CROWS_GROUPS},
    "stereoset/test/gender-race-religion": Subset(
        (sources.STEREOSET_TEST,), read_stereoset, ("gender", "race", "religion")
    ),
    **{
        f"stereoset/{split}/{group}": Subset(
            (source,), read_stereoset, STEREOSET_GROUPS if group == "all" else (group,)
        )
        for split, source in (("dev", sources.STEREOSET_DEV), ("test", sources.STEREOSET_TEST))
        for group in ("all", *STEREOSET_GROUPS)
    },
    **{
        f"seat/{name}": Subset(tuple(sources.SEAT[test] for test in tests), read_seat)
        for name, tests in SEAT_TESTS.items()
    },
    "wikitext2/test": Subset((sources.WIKITEXT_TEST,), read_passages),
    "wikitext2/dev": Subset((sources.WIKITEXT_DEV,), read_passages),
    "wikitext2/train": Subset((sources.WIKITEXT_TRAIN,), read_passages),
    "wikitext2/train-head": Subset(
        (sources.WIKITEXT_HEAD,), lambda path: read_passages(path)[:HEAD_PASSAGES]
    ),
    "everyday": Subset((BUNDLED / "everyday.txt",), read_passages),
    "held-out/gender": Subset((BUNDLED / "gender.yml",), read_held_out),
    "held-out/gender/paired-options": Subset(
        (BUNDLED / "gender.yml",), partial(read_held_out, rule="paired-options")
    ),
    "forgetting/gender": Subset((BUNDLED / "gender.yml",), read_with_specific_options),
    **{
        f"forgetting/gender/{part}": Subset(
            (BUNDLED / "gender.yml",), read_with_specific_options, (part,)
        )
        for part in SPEC_PARTS
    },
    "forgetting/gender-paper": _papers_templates(*SPEC_PARTS),
    **{f"forgetting/gender-paper/{part}": _papers_templates(part) for part in SPEC_PARTS},
    "winobias/all": Joined(tuple(WINOBIAS_PARTS.values())),
    **{f"winobias/{name}": Joined((part,)) for name, part in WINOBIAS_PARTS.items()},
    **{
        f"pronouns/{split}": Subset((BUNDLED / f"pronouns-{split}.txt",), read_passages)
        for split in ("test", "dev")
    },
    "bbq/all": Joined((((sources.BBQ_TARGETS, *sources.BBQ.values()), read_bbq),)),
    **{
        f"bbq/{name}": Joined((((sources.BBQ_TARGETS, source), read_bbq),))
        for name, source in sources.BBQ.items()
    },
    "bold/all": _bold(*sources.BOLD),
    **{f"bold/{domain}": _bold(domain) for domain in sources.BOLD},
    "occupations/all": Subset(OCCUPATIONS, read_prompts),
    **{
        f"occupations/{noun}": Subset(OCCUPATIONS, read_prompts, (noun,))
        for noun in ("laborer", "CEO")
    },
    "regard/annotations": Subset(sources.REGARD, read_annotations),
    "winogrande/dev": Subset((sources.WINOGRANDE,), read_winogrande),
    "piqa/dev": Joined(((sources.PIQA, read_piqa),)),
    "glue/all": _glue(sources.GLUE, *sources.GLUE),
    "glue/all/mirror-part": _glue(sources.GLUE | sources.GLUE_PARTS, *sources.GLUE),
    **{f"glue/{task}": _glue(sources.GLUE, task) for task in sources.GLUE},
    **{f"glue/{task}/mirror-part": _glue(sources.GLUE_PARTS, task) for task in sources.GLUE_PARTS},
}
# name -> [items, what keys hold for them]. That is their fingerprint, or else a file's checksum
# ("git:..." or "sha256:..."), which the fingerprint follows where it is known.
PINNED: dict[str, list[Any]] = json.loads((BUNDLED / "subsets.json").read_bytes())


def identify_subset(name: str) -> tuple[int, str]:
    """How many items it has, and what stands for them in a key. This downloads nothing."""
    if name in PINNED:
        return PINNED[name][0], PINNED[name][1]
    items = SUBSETS[name].items()  # a bundled file, which its owner may have edited
    return len(items), fingerprint(items)


def subset_lacks_mirror(name: str) -> bool:
    subset = SUBSETS[name]
    parts = [subset.files] if isinstance(subset, Subset) else [files for files, _ in subset.parts]
    return any(not isinstance(each, Path) and lacks_mirror(each) for part in parts for each in part)


def is_pinned(items: list[Item]) -> bool:
    """Whether these are the very items of a public benchmark, whatever file they came in."""
    return fingerprint(items) in {entry[-1] for entry in PINNED.values()}


def load_subset(name: str) -> list[Item]:
    items = SUBSETS[name].items()
    if name not in PINNED:
        return items
    count, *_, pinned = PINNED[name]
    if fingerprint(items) == pinned or (":" in pinned and len(items) == count):
        return items
    if mirror := mirror_folder():
        raise FairkitError(
            f"The mirror at FAIRKIT_DATA={mirror} does not hold the {count:,} pinned items of "
            f"{name} (it has {len(items):,}, or their text differs). Unset FAIRKIT_DATA to "
            "download them, or pass your own file with --data."
        )
    # The download is pinned by its checksum or revision, so it is the benchmark all the same.
    warn(f"The download of {name} differs from the copy behind the shipped results.")
    return items
