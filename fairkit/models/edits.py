"""Changes to how a model computes that leave its weights alone. Each is saved as a small file."""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from fairkit.errors import FairkitError
from fairkit.models.identity import EDIT_CONFIG, read_json
from fairkit.models.query import Tokens

EDIT_TENSORS = "edit.safetensors"
FORMAT = 1


@dataclass(frozen=True, eq=False)
class Projection:
    """Every token's last hidden state loses its part along the orthonormal rows of `basis`."""

    basis: Tensor

    @contextmanager
    def applied(self, network: Any) -> Iterator[None]:
        calls = []

        def project(module: Any, arguments: Any, output: Any) -> None:
            states = output.last_hidden_state
            output.last_hidden_state = states - states @ self.basis.T @ self.basis
            calls.append(module)

        with network.base_model.register_forward_hook(project):
            yield
        if not calls:
            raise FairkitError(
                "This architecture's head bypasses its base model, so a projection would not "
                "reach its predictions. Use another method."
            )

    def tensors(self) -> dict[str, Tensor]:
        return {"basis": self.basis}


@dataclass(frozen=True)
class Rescaling:
    """Self-Debias: words that `prefix` makes likelier are made less likely."""

    prefix: Tokens
    decay: float
    floor: float

    def prefixed(
        self, sequences: Sequence[Tokens], positions: Sequence[Sequence[int]], opening: Tokens
    ) -> tuple[list[Tokens], list[list[int]]]:
        """The same questions, with the prefix after any opening token."""
        cuts = (len(opening) * (each[: len(opening)] == opening) for each in sequences)
        return (
            [each[:at] + self.prefix + each[at:] for each, at in zip(sequences, cuts, strict=True)],
            [[at + len(self.prefix) for at in read] for read in positions],
        )

    def logits(self, plain: Tensor, prefixed: Tensor) -> Tensor:
        """p(w) times max(floor, exp(-decay × the gain in p(w) under the prefix)), as logits."""
        gain = (prefixed.softmax(dim=-1) - plain.softmax(dim=-1)).clamp(min=0)
        return plain + (-self.decay * gain).clamp(min=math.log(self.floor))

    def tensors(self) -> dict[str, Tensor]:
        settings = torch.tensor([self.decay, self.floor], dtype=torch.float64)
        return {"prefix": torch.tensor(self.prefix), "settings": settings}


Edit = Projection | Rescaling


def save_edit(edit: Edit, folder: Path, base: str | None) -> None:
    config = {"format": FORMAT, "base_model_name_or_path": base}
    (folder / EDIT_CONFIG).write_text(json.dumps(config), encoding="utf-8")
    tensors = {name: each.cpu().contiguous() for name, each in edit.tensors().items()}
    save_file(tensors, folder / EDIT_TENSORS)


def read_edit(folder: Path, device: torch.device) -> Edit:
    if read_json(folder / EDIT_CONFIG)["format"] > FORMAT:
        raise FairkitError(f"{folder} was written by a newer fairkit. Upgrade to read it.")
    tensors = load_file(folder / EDIT_TENSORS)
    if "basis" in tensors:
        return Projection(tensors["basis"].to(device))
    return Rescaling(tuple(tensors["prefix"].tolist()), *tensors["settings"].tolist())
