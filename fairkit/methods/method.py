"""What every method provides. Its fields are its parameters."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field

from fairkit.models.query import Precision

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class Method(BaseModel, ABC):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    name: ClassVar[str]
    version: ClassVar[int]  # raise it when the outcome changes; that retires stored results
    changes_weights: ClassVar[bool]  # whether `apply` alters the network that it is given

    seed: int = Field(0, ge=0, lt=2**32)
    precision: Precision = "float32"

    @abstractmethod
    def apply(self, model: LanguageModel) -> LanguageModel:
        """The tuned model, with whatever a chapter may want to show in its `training`."""

    @abstractmethod
    def seconds(self) -> tuple[float, float]:
        """The least and most that a base-sized model needs on two cores."""

    def require_data(self) -> None:
        """Fail now if the method's data is out of reach."""

    def resolved(self) -> dict[str, Any]:
        """The parameters as a run's key holds them: a file by its content, a preset spelt out."""
        return self.model_dump()
