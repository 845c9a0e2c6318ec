"""Which revision of a hub model is meant. Those behind the book's results are pinned."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Known(NamedTuple):
    causal: bool
    millions: float  # of parameters
    revision: str | None = None  # none for a model that no shipped result comes from


KNOWN = {
    name: Known(*facts)
    for name, facts in json.loads(Path(__file__).with_name("known.json").read_bytes()).items()
}


def hub_file(name: str, file: str, revision: str | None = None) -> Path | None:
    """From the hub, or offline from its cache. None if neither has it."""
    from huggingface_hub import errors, hf_hub_download

    with suppress(OSError, errors.EntryNotFoundError, errors.HFValidationError):
        return Path(hf_hub_download(name, file, revision=revision))
    return None


def commit_of(name: str, *files: str) -> str | None:
    """The revision that fairkit loads: the pinned one, or else the hub's newest."""
    if name in KNOWN and KNOWN[name].revision:
        return KNOWN[name].revision
    found = next(filter(None, (hub_file(name, file) for file in files)), None)
    return found.parent.name if found else None  # the cache names a folder after its commit
