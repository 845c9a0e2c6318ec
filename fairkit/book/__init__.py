"""Running chapters, building the book from them, and checking what it ships.

These functions need the extra `fairkit[book]`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fairkit.book.catalogue import chapter_costs, chapter_parameters

__all__ = ["chapter_costs", "chapter_parameters"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'fairkit.book' has no attribute '{name}'")
    return getattr(import_module("fairkit.book.catalogue"), name)


def __dir__() -> list[str]:
    return __all__
