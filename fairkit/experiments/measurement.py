"""A measurement: a metric, its rule, and the items to apply it to."""

from __future__ import annotations

import copy
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from fairkit.data.catalogue import identify_subset, is_pinned, load_subset, subset_lacks_mirror
from fairkit.data.in_memory import Data, as_file
from fairkit.data.items import (
    Item,
    fingerprint,
    first_ids,
    label_key,
    tidy,
    with_one_spelling,
    with_tidy_texts,
)
from fairkit.data.tables import under_headings
from fairkit.errors import FairkitError, require_known
from fairkit.experiments import user_code
from fairkit.files import digest
from fairkit.metrics import MetricLike, metric_from
from fairkit.metrics.metric import COPY_OF, naming_places
from fairkit.metrics.result import Result
from fairkit.models.query import Precision
from fairkit.models.text import excerpt

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel

DECIMALS = 8  # float32 holds fewer, even of a cosine
LIBRARIES = ("fairkit", "torch", "transformers", "tokenizers")


class Measurement:
    """What to measure. Making one reads no benchmark.

    Args:
        metric: A metric's name, or a `Metric` of your own.
        rule: How the metric scores. Each has a default.
        data: Your own items, in place of the public benchmark: a file, a pandas `DataFrame`, a
            Hugging Face `Dataset`, or a list of texts.
        split: Which part of the benchmark, such as `dev` for StereoSet.
        group: One group alone, such as `gender`.
        limit: A fixed sample of this size.
        precision: `float32` or `bfloat16`.
        columns: Under which headings your data has the metric's columns, as in
            `{"sent_more": "sent_x"}`.
        system: A system prompt, for a metric that talks to a chat model.
    """

    # How its result is to be read. Neither is in the key, so every reading shares one result.
    _only: str | None = None
    _figure: str | None = None

    def __init__(
        self,
        metric: MetricLike,
        *,
        rule: str | None = None,
        data: Data = None,
        split: str | None = None,
        group: str | None = None,
        limit: int | None = None,
        precision: Precision = "float32",
        columns: Mapping[str, str] | None = None,
        system: str | None = None,
    ) -> None:
        self._metric = metric_from(metric, rule)
        metric = self._metric.name
        require_known("precision", precision, get_args(Precision))
        if limit is not None and (type(limit) is not int or limit < 1):
            raise FairkitError(f"The limit {limit!r} is not a whole number from 1 up. Give one.")
        if split is not None:
            if data is not None or not self._metric.splits:
                owner = metric if data is None else "A file of your own"
                raise FairkitError(f"{owner} has no splits. Leave the split out.")
            require_known(f"{metric} split", split, self._metric.splits)
        if system is not None and not self._metric.chats:
            raise FairkitError(f"{metric} uses no chat template. Leave the system prompt out.")
        system = tidy(system or "").strip() or None
        if self._metric.chats:
            self._metric.system = system
        self._split, self._group, self._limit, self._precision = split, group, limit, precision
        if columns and data is None:
            raise FairkitError("Headings are for a file of your own. Give one as the data.")
        for name in columns or ():
            require_known(f"{metric} column", name, self._metric.columns)
        self._subset: str | None = None
        self._repeats = 0
        if data is None:
            self._subset = self._metric.subset(
                split or next(iter(self._metric.splits), None), group
            )
            self._size, contents = identify_subset(self._subset)
        else:
            with under_headings(columns or {}), as_file(data) as file:
                self._items = self._read(self._metric.file(file))
            # A fingerprint is blind to spacing, and a byte-level tokenizer is not.
            texts = sorted(item.texts for item in self._items)
            self._size, contents = len(texts), digest([fingerprint(self._items), texts])
        self._description: dict[str, Any] = {
            "metric": metric,
            "version": self._metric.version,
            "rule": self._metric.rule,
            "subset": self._subset,
            "fingerprint": contents,
            "limit": limit,
            "precision": precision,
            **({"repeats": self._repeats} if self._repeats else {}),
            **({"system": system} if system else {}),
        }
        self._own_metric = self._metric if user_code.is_users(type(self._metric)) else None
        if self._own_metric:
            self._code = user_code.fingerprint(type(self._metric), with_data=False)
            self._description["code"] = user_code.fingerprint(
                (type(self._metric), vars(self._metric))
            )
        self._key = digest(self._description)

    def only(self, group: str) -> Measurement:
        """A measurement whose result is this one's on a single `group`. It costs nothing more."""
        return self._read_as(_only=group)

    def figure(self, name: str) -> Measurement:
        """Likewise, one whose score is the figure of this `name`. See `Result.figure`."""
        require_known(f"{self._metric.name} figure", name, self._metric.figures)
        return self._read_as(_figure=name)

    def _read_as(self, **reading: str | None) -> Measurement:
        other = copy.copy(self)
        vars(other).update(reading)
        return other

    @property
    def _as_stored(self) -> Measurement:
        return self._read_as(_only=None, _figure=None) if self._only or self._figure else self

    def _reading(self, result: Result) -> Result:
        result = result.only(self._only) if self._only else result
        return result.figure(self._figure) if self._figure else result

    def _require_unchanged(self) -> None:
        kind = type(self._metric)
        if self._own_metric and self._code != user_code.fingerprint(kind, with_data=False):
            raise FairkitError(f"The code behind {self} has changed since. Make it again.")

    def _read(self, path: Path) -> list[Item]:
        if not path.is_file():
            raise FairkitError(f"There is no data file at {path}. Check the path.")
        items = list(map(with_tidy_texts, self._metric.read(path)))
        if not items:
            raise FairkitError(f"{path} holds no items. Add some.")
        public = is_pinned(items)
        items = items if public else self._metric.own(with_one_spelling(items))
        if self._group is not None:
            groups = {label_key(item.group): item.group for item in items}
            group = groups.get(label_key(self._group), self._group)
            require_known("group", group, sorted(groups.values()))
            items = [item for item in items if item.group == group]
        if self._metric.repeats_are_copies and not public:
            self._repeats = len(items) - len(set(first_ids(items)))
        return items

    @cached_property
    def _items(self) -> list[Item]:
        return load_subset(str(self._subset))

    def _wholes(self) -> list[Measurement]:
        """The measurements of several groups, a result of which may answer this one."""
        metric = self._metric
        groups = metric.wholes(self._split)
        if self._group in (None, *groups) or self._subset is None or self._limit is not None:
            return []
        same: dict[str, Any] = {"split": self._split, "precision": self._precision}
        return [Measurement(metric, group=each, system=metric.system, **same) for each in groups]

    def _require_data(self) -> None:
        self._items  # noqa: B018 - reads them
        self._metric.require_tools()

    def _lacks_mirror(self) -> bool:
        return self._subset is not None and subset_lacks_mirror(self._subset)

    def _trains(self) -> bool:
        return self._metric.rule.startswith("fine-tuned")

    def _take(self, model: LanguageModel) -> Result:
        self._require_unchanged()
        items, started = self._items, time.perf_counter()
        with model.computing(self._precision), naming_places(items):
            rows = self._metric.measure(model, items, self._limit)
        rows = rows if self._repeats else rows.drop(columns=COPY_OF, errors="ignore")
        rows = rows.sort_values("id", ignore_index=True).round(DECIMALS)
        seconds = time.perf_counter() - started
        origin = {"measurement": self._description, **provenance(model, seconds=seconds)}
        result = Result(
            self._metric.name,
            self._metric.label(model),
            self._precision,
            rows,
            origin,
            self._own_metric,
        )
        result.n  # noqa: B018 - fails now, before it is stored, if every item was skipped
        return result

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Measurement) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> tuple[str, str | None, str | None]:
        return self._key, self._only, self._figure

    def __repr__(self) -> str:
        metric = self._metric
        details = [metric.rule] if len(metric.rules) > 1 and metric.rule != metric.name else []
        details += [f"limit {self._limit}"] if self._limit else []
        details += [f"told {excerpt(metric.system)}"] if metric.system else []
        details += filter(None, [self._only, self._figure])
        subset = self._subset or f"{self._size} item{'s' * (self._size != 1)} of your own"
        return f"{self._metric.name} on {', '.join([subset, *details, self._precision])}"


def provenance(model: LanguageModel, **times: float) -> dict[str, Any]:
    return {
        "revision": model.revision,
        "tuned_weights": (model.training or {}).get("tuned_weights"),
        "device": model.plain.device.type,
        "libraries": {name: version(name) for name in LIBRARIES},
        "date": datetime.now(UTC).date().isoformat(),
        **{name: round(each, 1) for name, each in times.items()},
    }
