"""What missing work will take: time, memory and disk."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress

from fairkit.errors import FairkitError
from fairkit.experiments.lookup import Lookup, Wanted
from fairkit.experiments.measurement import Measurement
from fairkit.experiments.realising import precision_for
from fairkit.experiments.run import Run, facts
from fairkit.progress import duration

# Bytes for each parameter. Training adds a gradient and Adam's two averages to each weight, and
# a checkpoint holds the weights and those averages.
HELD = {"float32": 4, "bfloat16": 2}
TRAINED, CHECKPOINT = 16, 12


def announcement(missing: dict[Run, list[Wanted]], untrained: Collection[Run]) -> str:
    steps = [(f"train {run}", run._method.seconds()) for run in untrained if run._method]
    for run, wanted in missing.items():
        steps += [(f"measure {run}: {each}", _seconds(run, each)) for each in wanted]
    if not steps:
        return "Nothing to compute: every result is stored."
    least, most = (duration(sum(seconds[end] for _, seconds in steps)) for end in (0, 1))
    wait = least if least == most else f"{least} to {most}"
    lines = [f"To compute, in roughly {wait} for base-sized models on two cores:"]
    return "\n  ".join(lines + [step for step, _ in steps])


def _seconds(run: Run, wanted: Wanted) -> tuple[float, float]:
    """The base model's time for the same measurement is the best guess, where there is one."""
    with suppress(FairkitError):  # a damaged result, which --fresh is about to replace
        known = isinstance(wanted, Measurement) and run._base and Lookup().found(run._base, wanted)
        if known and known.provenance["measurement"] == wanted._description:
            return known.provenance["seconds"], 1.3 * known.provenance["seconds"]
    return wanted._seconds()


def room_needed(missing: dict[Run, list[Wanted]], untrained: Collection[Run]) -> str:
    """The most memory that one run takes, and the disk that they take together."""
    known = {name: facts(name) for name in {run._name for run in [*missing, *untrained]}}
    billions = {name: each.millions / 1000 for name, each in known.items() if each}
    memory, kept, checkpoint = [(0.0, "")], 0.0, 0.0
    for run, wanted in missing.items():
        copied = any(each._trains() for each in wanted)  # which trains a copy of the model
        each_weight = HELD[precision_for(wanted)] + TRAINED * copied
        memory.append((each_weight * billions.get(run._name, 0), run._name))
    for run in untrained:
        size, whole = billions.get(run._name, 0), run._method and run._method.trains_every_weight()
        memory.append(((TRAINED if whole else HELD["float32"]) * size, run._name))
        kept += HELD["float32"] * size if run._method and run._method.changes_weights else 0
        checkpoint = max(checkpoint, CHECKPOINT * size if whole else 0)
    most, largest = max(memory)
    lines = [
        f"Memory: at least {most:.1f} GB, for {largest}, and more for what a batch computes.",
        f"Disk: {kept:.1f} GB for tuned models in your store, and {checkpoint:.1f} GB more while "
        "one trains. Downloads come on top.",
    ]
    if unknown := sorted(name for name in known if not billions.get(name)):
        lines.append(f"That leaves out {', '.join(unknown)}, whose size could not be read.")
    return "\n".join(lines if largest else lines[2:])
