"""A source's file on this machine: from the mirror, or else downloaded once and checked."""

import logging
import os
import sys
from pathlib import Path

from fairkit.data.sources import Source
from fairkit.errors import FairkitError, first_line
from fairkit.files import atomic, cache_folder, digest
from fairkit.progress import say

PATIENCE_SECONDS = 15
REMEDY = "Nothing was kept. Try again, or set FAIRKIT_DATA to a local mirror."


def mirror_folder() -> Path | None:
    folder = os.environ.get("FAIRKIT_DATA")
    return Path(folder).expanduser() if folder else None


def in_mirror(source: Source) -> Path | None:
    mirror = mirror_folder()
    paths = (mirror / path for path in source.mirror_paths) if mirror else ()
    return next((path for path in paths if path.is_file()), None)


def lacks_mirror(source: Source) -> bool:
    """Whether it has no public address, and no mirror here has it."""
    return not (source.address or in_mirror(source))


def locate(source: Source) -> Path:
    if path := in_mirror(source):
        return path if source.address else _checked(path, source)
    instead = f" Or choose {source.instead}." * bool(source.instead)
    if not source.address:
        raise FairkitError(
            f"{source.name} has no public address. Set FAIRKIT_DATA to a mirror that has "
            f"{source.mirror_paths[-1]}.{instead}"
        )
    if mirror := mirror_folder():
        raise FairkitError(
            f"{source.name} is not in the mirror: FAIRKIT_DATA={mirror} has no "
            f"{source.mirror_paths[-1]}. Put it there, or unset FAIRKIT_DATA to download "
            f"{source.address}.{instead}"
        )
    try:
        return _from_the_hub(source) if source.hub else _from_its_address(source)
    except (OSError, ValueError) as error:
        altered = isinstance(error, ValueError) and not source.hub
        fault = "it does not have its pinned checksum" if altered else first_line(error)[:120]
        raise FairkitError(
            f"Could not download {source.name} from {source.address} ({fault}). {REMEDY}"
        ) from error


def _checked(path: Path, source: Source) -> Path:
    import pooch

    if source.checksum and f"sha256:{pooch.file_hash(str(path))}" != source.checksum:
        raise FairkitError(f"{path} does not have its pinned checksum. Restore the mirror's copy.")
    return path


def _from_its_address(source: Source) -> Path:
    import pooch

    folder, name = cache_folder() / "data" / source.checksum[-12:], source.url.rpartition("/")[2]
    if not (folder / name).is_file():
        say(f"Downloading {source.name}")
    pooch.get_logger().setLevel(logging.WARNING)
    fetch = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=PATIENCE_SECONDS)
    return Path(pooch.retrieve(source.url, source.checksum, name, folder, downloader=fetch))


def _from_the_hub(source: Source) -> Path:
    """Through `datasets`, which follows the user's own endpoint, token and cache.

    The revision pins the file, and its items are then held to their fingerprint.
    """
    repository, revision, file = source.hub
    kept = cache_folder() / "data" / digest(source.hub, 12) / Path(file).name
    if not kept.is_file():
        import datasets

        say(f"Downloading {source.name}")
        rows = datasets.load_dataset(
            repository,
            data_files=file,
            revision=revision,
            split="train",  # what `datasets` calls a lone file
            verification_mode="no_checks",  # which would ask for the other splits too
        )
        with atomic(kept) as draft:
            rows.to_parquet(draft)
    return kept
