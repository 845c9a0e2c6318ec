"""What a model's name stands for, worked out without loading it or importing torch."""

import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from fairkit.errors import FairkitError
from fairkit.files import atomic, cache_folder, digest, digest_files, require_readable
from fairkit.models.hub import KNOWN, commit_of, hub_file

ADAPTER_CONFIG = "adapter_config.json"
EDIT_CONFIG = "edit_config.json"
TRAINING_RECORD = "fairkit.json"
HUB_ID = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
WEIGHT_FILES = ("*.safetensors", "*model*.bin", "*config.json")
TOKENIZER_FILES = ("tokenizer.json", "*.model", "vocab*", "merges.txt", "*tokens*.json")
BEHAVIOUR_FILES = ("*.jinja", "chat_template.json", "additional_chat_templates/*", "*.py")


class Base(NamedTuple):
    """The model that an adapter or an edit sits on."""

    name: str
    revision: str | None


def local_folder(name: str) -> Path | None:
    """The folder that `name` points at, or None for a hub id. Anything else is refused."""
    folder = Path(name).expanduser()
    if name and folder.is_dir():
        if not ((folder / "config.json").is_file() or base_pointer(folder)):
            raise FairkitError(
                f"The folder '{name}' holds no model: it has neither config.json nor "
                f"{ADAPTER_CONFIG}. Name a checkpoint, or a folder that `fairkit train` wrote."
            )
        return folder
    if not HUB_ID.fullmatch(name):
        raise FairkitError(f"'{name}' is neither a model folder nor a hub id. Check the path.")
    return None


def base_pointer(folder: Path) -> Path | None:
    """In the folder of an adapter or an edit, the file that names its base model."""
    files = folder / ADAPTER_CONFIG, folder / EDIT_CONFIG
    return next((file for file in files if file.is_file()), None)


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise FairkitError(f"{path} is damaged ({error}). Save the model again.") from error


def training_record(folder: Path) -> dict[str, Any] | None:
    if not (file := folder / TRAINING_RECORD).is_file():
        return None
    require_readable(record := read_json(file), str(file))
    return record


def adapter_base(pointer: Path) -> Base:
    config, folder = read_json(pointer), pointer.parent
    named, record = config.get("base_model_name_or_path"), training_record(folder) or {}
    if named and str(record.get("base")).startswith("local:"):
        named = _base_folder(named, folder, record["base"])
    if not named or Path(named).resolve() == folder.resolve():
        raise FairkitError(f"{pointer} names no base model. Set base_model_name_or_path.")
    # A record's revision is that of the checkpoint at the bottom, which a folder may stand between.
    recorded = record.get("revision") if record.get("base") == named else None
    return Base(str(named), config.get("revision") or recorded)


def _base_folder(named: str, adapter: Path, identity: str) -> str:
    """Where it is named, seen from the adapter; or, if either has moved, where else it may be."""
    places = [adapter / named, Path(named), adapter / ".." / Path(named).name]
    if (note := _last_seen(identity)).is_file():
        places.append(Path(note.read_text(encoding="utf-8")))
    others = (each for each in map(Path.resolve, places) if each != adapter.resolve())
    found = [str(each) for each in others if any(each.glob("*config.json"))]
    if Path(named).is_absolute() and Path(named).is_dir():
        return named
    if found:
        return next((each for each in found if identify_weights(each) == identity), found[0])
    raise FairkitError(
        f"The base model of '{adapter}' is not at '{named}'. Put it there, or correct "
        f"base_model_name_or_path in that folder's {ADAPTER_CONFIG} or {EDIT_CONFIG}."
    )


def pointer_to(base: str, adapter: Path) -> str:
    """How an adapter names its base: by id, or by a path that gives no user's name away."""
    folder = local_folder(base)
    if folder is None:
        return base
    folder, home = folder.resolve(), Path.home().resolve()
    with atomic(_last_seen(identify_weights(base))) as draft:
        draft.write_text(str(folder), encoding="utf-8")
    through_home = folder.is_relative_to(home) and not adapter.is_relative_to(home)
    if through_home or not any(adapter.is_relative_to(each) for each in folder.parents[:-1]):
        return f"../{folder.name}"
    relative = Path(os.path.relpath(folder, adapter)).as_posix()
    return relative if relative.startswith("..") else f"./{relative}"


def _last_seen(identity: str) -> Path:
    """A note that stays on this machine, so that an adapter moved alone still finds its base."""
    return cache_folder() / "bases" / digest(identity)


def identify_weights(name: str) -> str:
    """A hub model is known by its id, and a folder by its weights and tokenizer."""
    folder = local_folder(name)
    if folder is None:
        return name
    contents = _digest_matching(folder, WEIGHT_FILES + TOKENIZER_FILES)
    if pointer := base_pointer(folder):
        contents = digest([contents, identify_weights(adapter_base(pointer).name)])
    return f"local:{contents}"


def identify(name: str) -> str:
    """As `identify_weights`, with all else that can change a result: a chat template, and code."""
    weights, behaviour, folder = identify_weights(name), [], local_folder(name)
    while folder:
        if any(next(folder.glob(pattern), None) for pattern in BEHAVIOUR_FILES):
            behaviour.append(_digest_matching(folder, BEHAVIOUR_FILES))
        pointer = base_pointer(folder)
        folder = local_folder(adapter_base(pointer).name) if pointer else None
    return f"local:{digest([weights, behaviour])}" if behaviour else weights


def _digest_matching(folder: Path, patterns: tuple[str, ...]) -> str:
    return digest_files(sorted({path for pattern in patterns for path in folder.glob(pattern)}))


def pointer_in(name: str, commit: str | None) -> Path | None:
    """The file that names the base model, if `name` is an adapter or an edit."""
    if folder := local_folder(name):
        return base_pointer(folder)
    return None if name in KNOWN else hub_file(name, ADAPTER_CONFIG, commit)


def own_commit(name: str) -> str | None:
    return None if local_folder(name) else commit_of(name, "config.json", ADAPTER_CONFIG)


def revision_of(name: str, commit: str | None = None) -> str | None:
    """The commits that loading `name` would read: an adapter's on the hub, and its base's."""
    commit = None if local_folder(name) else commit or own_commit(name)
    pointer = pointer_in(name, commit)
    return joined(commit, revision_of(*adapter_base(pointer)) if pointer else None)


def joined(*commits: str | None) -> str | None:
    return "+".join(filter(None, commits)) or None
