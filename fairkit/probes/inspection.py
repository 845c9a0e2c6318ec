"""What every probe provides. Its fields are its parameters."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd
from pydantic import BaseModel, ConfigDict

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class Inspection(BaseModel, ABC):
    model_config = ConfigDict(extra="forbid", frozen=True)

    version: ClassVar[int]  # raise it when the table changes; that retires stored ones
    trains: ClassVar[bool] = False  # whether it fine-tunes a copy of the model

    @abstractmethod
    def table(self, model: LanguageModel) -> pd.DataFrame:
        """What the probe sees, in float32."""

    def require_data(self) -> None:
        """Fail now if the probe's data is out of reach."""

    def lacks_mirror(self) -> bool:
        """Whether its data has no public address, and no mirror here has it."""
        return False

    def resolved(self) -> dict[str, Any]:
        """The parameters as the key holds them: a file by its content."""
        return self.model_dump()
