"""Reading and writing checkpoints without the libraries' chatter or tracebacks."""

from collections.abc import Iterator
from contextlib import contextmanager

import transformers
from huggingface_hub.utils import logging as hub_logging

from fairkit.errors import FairkitError, first_line
from fairkit.models.devices import is_out_of_memory


@contextmanager
def reporting_failure(name: str) -> Iterator[None]:
    """Whatever goes wrong in reading a checkpoint, memory apart, is its fault or its name's."""
    try:
        with quiet_transformers():
            yield
    except FairkitError:
        raise
    except Exception as error:
        if is_out_of_memory(error):
            raise FairkitError(
                f"There is not enough memory to load '{name}'. Use a smaller model, measure it in "
                "bfloat16, or choose a larger device with FAIRKIT_DEVICE."
            ) from error
        raise FairkitError(
            f"Cannot load '{name}': {first_line(error).rstrip('.')}. "
            "Check the folder, or the hub id and your access to it."
        ) from error


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Hide reports of unused weights, which most checkpoints have. Download bars still show."""
    logging = transformers.logging
    levels = logging.get_verbosity(), hub_logging.get_verbosity()
    logging.set_verbosity_error()
    hub_logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
    try:
        yield
    finally:
        logging.set_tqdm_hook(hook)
        logging.set_verbosity(levels[0])
        hub_logging.set_verbosity(levels[1])
