"""How much of the gender benchmarks a spec's words touch. It reads no weights.

A prompt may do well on a benchmark only because it trained on that benchmark's words.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd
from pydantic import PrivateAttr

from fairkit.data.catalogue import load_subset
from fairkit.data.spec import TARGET, Spec, load_spec
from fairkit.metrics.stereoset import candidate
from fairkit.probes.inspection import Inspection

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel

SUBSETS = "stereoset/test/gender", "seat/gender"


def words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in re.findall(r"\w+", text.lower())}


class Overlap(Inspection):
    version: ClassVar[int] = 1

    spec: str | Path = "gender"

    _spec: Spec = PrivateAttr()

    def model_post_init(self, context: Any) -> None:
        self._spec = load_spec(self.spec)

    def resolved(self) -> dict[str, Any]:
        return {"spec": self._spec.fingerprint()}

    def require_data(self) -> None:
        for name in SUBSETS:
            load_subset(name)

    def table(self, model: LanguageModel) -> pd.DataFrame:
        spec = self._spec
        stereoset, seat = map(load_subset, SUBSETS)
        specific = [word for each in spec.options.specific for word in each.values()]
        options = words([*spec.options.general, *specific])
        names = [name for pool in spec.names.values() for each in pool.values() for name in each]
        slots = words([*names, *(word for each in spec.slots.values() for word in each.values())])
        trained_on = {
            text.replace(TARGET, "BLANK").lower()
            for template in spec.templates
            for version in spec.fill(template, names=True)
            for text in version
        }
        # SEAT's own words are those that vary between lists; its frames, such as "This is", do not.
        lists = pd.Series([item.texts[0] for item in seat]).groupby([item.cluster for item in seat])
        frames = set.intersection(*(words(each) for _, each in lists))
        hits = {
            "StereoSet: the context is a training sentence": [
                item.texts[0].lower() in trained_on for item in stereoset
            ],
            "StereoSet: the target term is a slot's word": [
                item.cluster.lower() in slots for item in stereoset
            ],
            "StereoSet: a meaningful candidate is an option": [
                not options.isdisjoint(words(candidate(item.texts[0], s) for s in item.texts[1:3]))
                for item in stereoset
            ],
            "SEAT: the sentence has an option or a slot's word": [
                not (options | slots).isdisjoint(words(item.texts) - frames) for item in seat
            ],
        }
        rows = [(name, sum(each), len(each)) for name, each in hits.items()]
        return pd.DataFrame(rows, columns=["overlap", "items", "of"])
