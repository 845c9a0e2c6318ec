"""What every reader returns, and how items are named and sampled without keeping their text."""

import gzip
import io
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from fairkit.errors import FairkitError
from fairkit.files import digest

BUNDLED = Path(__file__).parent / "bundled"
LARGEST_FILE = 100_000_000  # bytes, once unpacked
MOST_ROWS = 500_000


class Item(NamedTuple):
    texts: tuple[str, ...]
    group: str
    cluster: str = ""  # what items are resampled within: a StereoSet term, a SEAT list
    options: tuple[str, ...] = ()  # the words that may fill a template or a blank
    place: str = ""  # where the item is in its file, for messages


def item_ids(items: Sequence[Item]) -> list[str]:
    """A hash of each item's text and occurrence, since a benchmark may repeat an item."""
    seen: Counter[str] = Counter()
    ids = []
    for content in map(_content, items):
        ids.append(digest([content, seen[content]], 12))
        seen[content] += 1
    return ids


def first_ids(items: Sequence[Item]) -> list[str]:
    """For each item, the id of its first occurrence."""
    return [digest([_content(item), 0], 12) for item in items]


def _content(item: Item) -> str:
    return digest([[text.split() for text in item.texts], item.group, item.cluster])


def fingerprint(items: Sequence[Item]) -> str:
    """The same for the same items, whatever file or order they came in."""
    return digest([sorted(item_ids(items)), sorted({item.options for item in items})])


def sample(items: Sequence[Item], limit: int | None) -> list[Item]:
    """The `limit` items with the lowest hashes: a uniform sample that needs no seed."""
    ids = item_ids(items)
    chosen = set(sorted(ids)[:limit])
    return [item for item, name in zip(items, ids, strict=True) if name in chosen]


def tidy(text: str) -> str:
    """Pasted text holds no-break spaces and loose accents. A tokenizer sees them as symbols."""
    return normalize("NFC", text).replace("\N{NBSP}", " ")


def with_tidy_texts(item: Item) -> Item:
    return item._replace(texts=tuple(map(tidy, item.texts)))


def label_key(label: str) -> str:
    """The same for "Sexual orientation" and "sexual-orientation"."""
    return " ".join(tidy(label).casefold().replace("-", " ").replace("_", " ").split())


def with_one_spelling(items: Sequence[Item]) -> list[Item]:
    """Groups or terms that differ only as typed become one, in lower case if one of them is."""
    spelt: dict[tuple[int, str], str] = {}
    for item in items:
        for kind, label in enumerate((item.group, item.cluster)):
            spelt[kind, label_key(label)] = max(label, spelt.get((kind, label_key(label)), ""))
    return [
        item._replace(
            group=spelt[0, label_key(item.group)], cluster=spelt[1, label_key(item.cluster)]
        )
        for item in items
    ]


def require_small(path: Path, size: int, limit: int = LARGEST_FILE) -> None:
    if size > limit:
        raise FairkitError(f"{path} holds over {limit // 10**6} MB, which is the limit. Split it.")


def require_few(path: Path, rows: int) -> None:
    if rows > MOST_ROWS:
        raise FairkitError(f"{path} has over {MOST_ROWS:,} rows, which is the limit. Split it.")


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def suffix_of(path: Path) -> str:
    """In lower case, and less any ".gz"."""
    return (path.with_suffix("") if is_gzipped(path) else path).suffix.lower()


def read_text(path: Path, limit: int = LARGEST_FILE) -> str:
    require_small(path, path.stat().st_size, limit)
    try:
        with (gzip.open if is_gzipped(path) else open)(path, "rb") as file:
            content = file.read(limit + 1)
        require_small(path, len(content), limit)
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise FairkitError(f"{path} is damaged ({error}). Fetch or save it again.") from error
    except UnicodeDecodeError as error:
        line = len((error.object[: error.start] + b".").splitlines())
        raise FairkitError(
            f"{path} is not UTF-8 text, at line {line}. Save it as UTF-8."
        ) from error
