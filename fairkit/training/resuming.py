"""Saving a training run as it goes, so that an interrupted one ends as a whole one would have."""

import json
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from fairkit.errors import FairkitError, first_line
from fairkit.files import atomic
from fairkit.progress import say
from fairkit.training.team import current

SECONDS_APART = 180
WORK_PER_WRITE = 30  # a large model is saved less often, so that writing takes 1 part in this many
ADAM_STATE = ("step", "exp_avg", "exp_avg_sq")


def _clocks() -> dict[str, float]:
    return {"seconds": time.perf_counter(), "cpu_seconds": time.process_time()}


@dataclass
class Attempt:
    """One go at a training, which may be the first or may follow an interruption."""

    file: Path | None = None
    start: str = ""  # stands for the first weights; what was saved from others is ignored
    earlier: dict[str, float] = field(default_factory=dict)  # the time that the file's steps took
    _begun: dict[str, float] = field(default_factory=_clocks)

    def spent(self) -> dict[str, float]:
        """The time of the whole training so far."""
        return {
            name: now - self._begun[name] + self.earlier.get(name, 0)
            for name, now in _clocks().items()
        }


_attempt: ContextVar[Attempt] = ContextVar("attempt")


@contextmanager
def checkpointing(attempt: Attempt) -> Iterator[None]:
    """Training inside the block saves itself to the attempt's file, and resumes from there."""
    token = _attempt.set(attempt)
    try:
        yield
    finally:
        _attempt.reset(token)


@dataclass
class Progress:
    """All that the next step depends on."""

    optimiser: torch.optim.Optimizer
    schedule: torch.optim.lr_scheduler.LRScheduler
    shuffler: random.Random
    losses: list[float] = field(default_factory=list)
    unseen: list[int] = field(default_factory=list)  # the rest of this epoch's examples
    _due: float = field(default_factory=lambda: time.monotonic() + SECONDS_APART)

    @property
    def _parameters(self) -> list[Tensor]:
        return self.optimiser.param_groups[0]["params"]

    def save_if_due(self) -> None:
        attempt, started = _attempt.get(Attempt()), time.monotonic()
        if attempt.file is None or started < self._due or current().rank:
            return
        tensors = {f"random/{name}": each.get_rng_state() for name, each in self._generators()}
        for number, parameter in enumerate(self._parameters):
            tensors[f"weight/{number}"] = parameter.detach().contiguous()
            state = self.optimiser.state[parameter]
            tensors |= {f"{name}/{number}": state[name].contiguous() for name in ADAM_STATE}
        plain = {
            "groups": self.optimiser.state_dict()["param_groups"],
            "schedule": self.schedule.state_dict(),
            "shuffler": self.shuffler.getstate(),
            "losses": self.losses,
            "unseen": self.unseen,
            "start": attempt.start,
            "spent": attempt.spent(),
        }
        try:
            with atomic(attempt.file) as draft:
                save_file(tensors, draft, {"progress": json.dumps(plain)})
        except (FairkitError, OSError, SafetensorError) as error:
            say(f"Training goes on without a checkpoint: {first_line(error)}")
        now = time.monotonic()
        self._due = now + max(SECONDS_APART, WORK_PER_WRITE * (now - started))

    @torch.no_grad()
    def resume(self) -> None:
        attempt = _attempt.get(Attempt())
        file, start = attempt.file, attempt.start
        if file is None or not file.is_file():
            return
        try:
            with safe_open(file, "pt") as saved:
                plain, state = json.loads(saved.metadata()["progress"]), {}
                if plain.get("start", start) != start:
                    return
                for number, parameter in enumerate(self._parameters):
                    parameter.copy_(saved.get_tensor(f"weight/{number}"))
                    state[number] = {key: saved.get_tensor(f"{key}/{number}") for key in ADAM_STATE}
                for name, generator in self._generators():
                    if f"random/{name}" in saved.keys():  # noqa: SIM118 - it is no mapping
                        generator.set_rng_state(saved.get_tensor(f"random/{name}"))
        except SafetensorError as error:
            raise FairkitError(f"{file} is damaged. Delete it to train from the start.") from error
        self.optimiser.load_state_dict({"state": state, "param_groups": plain["groups"]})
        self.schedule.load_state_dict(plain["schedule"])
        version, words, spare = plain["shuffler"]
        self.shuffler.setstate((version, tuple(words), spare))
        self.losses, self.unseen = plain["losses"], plain["unseen"]
        attempt.earlier = plain.get("spent", {})
        say(f"Resuming after step {len(self.losses)}")

    def _generators(self) -> list[tuple[str, ModuleType]]:
        """The modules that hold the random state behind dropout."""
        device = self._parameters[0].device.type
        own = [] if device == "cpu" else [(device, torch.get_device_module(device))]
        return [("cpu", torch), *own]
