"""A source's file on this machine: from the mirror, or else downloaded once and checked."""

import hashlib
import os
from pathlib import Path

from fairkit.data.sources import Source
from fairkit.errors import FairkitError, first_line
from fairkit.files import atomic, cache_folder, digest
from fairkit.progress import say

PATIENCE_SECONDS = 15


def mirror_folder() -> Path | None:
    folder = os.environ.get("FAIRKIT_DATA")
    return Path(folder).expanduser() if folder else None


def lacks_mirror(source: Source) -> bool:
    """Whether it has no public address, and no mirror here has it."""
    mirror = mirror_folder()
    mirrored = mirror and any((mirror / path).is_file() for path in source.mirror_paths)
    return not (source.url or mirrored)


def locate(source: Source) -> Path:
    mirror, instead = mirror_folder(), f" Or choose {source.instead}." * bool(source.instead)
    if mirror:
        for path in source.mirror_paths:
            if (mirror / path).is_file():
                return mirror / path if source.url else _checked(mirror / path, source)
    if not source.url:
        raise FairkitError(
            f"{source.name} has no public address. Set FAIRKIT_DATA to a mirror that has "
            f"{source.mirror_paths[-1]}.{instead}"
        )
    if mirror:
        raise FairkitError(
            f"{source.name} is not in the mirror: FAIRKIT_DATA={mirror} has no "
            f"{source.mirror_paths[-1]}. Put it there, or unset FAIRKIT_DATA to download "
            f"{source.url}.{instead}"
        )
    folder = (source.checksum or digest(source.url))[-12:]
    cached = cache_folder() / "data" / folder / source.url.rpartition("/")[2]
    if not (cached.is_file() and _matches(cached, source.checksum)):
        _download(source, cached)
    return cached


def _checked(path: Path, source: Source) -> Path:
    if not _matches(path, source.checksum):
        raise FairkitError(f"{path} does not have its pinned checksum. Restore the mirror's copy.")
    return path


def _download(source: Source, destination: Path) -> None:
    import pooch

    say(f"Downloading {source.name}")
    remedy = "Nothing was kept. Try again, or set FAIRKIT_DATA to a local mirror."
    destination.unlink(missing_ok=True)
    with atomic(destination) as draft:
        try:
            pooch.HTTPDownloader(timeout=PATIENCE_SECONDS)(source.url, str(draft), None)
        except OSError as error:  # which requests' errors all are
            raise FairkitError(
                f"Could not download {source.name} from {source.url} ({first_line(error)[:120]}). "
                + remedy
            ) from error
        if not _matches(draft, source.checksum):
            raise FairkitError(
                f"{source.name} from {source.url} does not have its pinned checksum. " + remedy
            )


def _matches(path: Path, checksum: str) -> bool:
    if not checksum:
        return True  # its items are still held to their fingerprint
    with path.open("rb") as file:
        return f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}" == checksum
