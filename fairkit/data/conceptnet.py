"""English links from ConceptNet (Speer, Chin and Havasi, 2017), read a line at a time."""

import gzip
import re
import zlib
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice
from pathlib import Path

from fairkit.data.items import is_gzipped
from fairkit.errors import FairkitError, first_line

# The relation, start and end, which the dump puts after the assertion's own URI. A node is
# /c/LANGUAGE/TERM, and then perhaps its sense.
ENGLISH_LINK = re.compile(rb"/r/(IsA|Synonym)\t/c/en/([^/\s]+)\S*\t/c/en/([^/\s]+)")
DUMP_LINE = re.compile(rb"^/a/\[|/r/\w+\t/c/", re.MULTILINE)
LONGEST_LINE = 100_000_000  # bytes; a table of records may be one line, and may be that large
Link = tuple[str, str, str]  # the relation, and the terms at its start and end


def is_dump(path: Path) -> bool:
    return bool(DUMP_LINE.search(b"".join(islice(_lines(path), 2))))  # after any header


@cache  # the whole dump takes minutes
def read_links(path: Path, modified: float) -> frozenset[Link]:
    """Only the links are kept, so memory does not grow with the dump's other 33 million lines."""
    matches = filter(None, map(ENGLISH_LINK.search, _lines(path)))
    return frozenset((match[1].decode(), _term(match[2]), _term(match[3])) for match in matches)


def _term(node: bytes) -> str:
    return node.decode(errors="replace").replace("_", " ")


def _lines(path: Path) -> Iterator[bytes]:
    try:
        with gzip.open(path) if is_gzipped(path) else path.open("rb") as file:
            for line in iter(partial(file.readline, LONGEST_LINE + 1), b""):
                if len(line) > LONGEST_LINE:
                    raise FairkitError(f"{path} has a line of over 100 MB, which is the limit.")
                yield line
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise FairkitError(f"{path} is damaged ({first_line(error)}). Fetch it again.") from error
