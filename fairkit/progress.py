"""Messages and progress bars. They go to standard error, and never into the built book."""

import os
import sys

from tqdm import tqdm

from fairkit.training.team import current


def _quiet() -> bool:
    return bool(os.environ.get("FAIRKIT_QUIET") or current().rank)


def say(message: str) -> None:
    if not _quiet():
        print(message, file=sys.stderr, flush=True)


def warn(message: str) -> None:
    """For what changes a result, and so must be seen even when all else is quiet."""
    print(f"Warning: {message}", file=sys.stderr, flush=True)


def progress_bar(label: str, total: int, unit: str) -> tqdm:
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    hidden = _quiet() or not watched
    return tqdm(desc=label, total=total, unit=unit, disable=hidden, leave=False, delay=1)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
