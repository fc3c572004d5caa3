"""The LM Studio preset that holds the system prompt. A prompt that the user has edited is kept."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

from sfiles.base.app_files import unused_name, write_atomically
from sfiles.base.display import show_path
from sfiles.base.locations import DataFolder, lmstudio_home
from sfiles.base.refusal import refusing_with

NAME = "sfiles"
_PROMPT_KEY = "llm.prediction.systemPrompt"
_LAST_WRITTEN = "preset-prompt.txt"  # in the data folder, to tell our prompt from the user's
_writing = Lock()  # Two writers could leave those two files apart, which looks like a user's edit.


def location() -> Path:
    return lmstudio_home() / "config-presets" / f"{NAME}.preset.json"


def install(data: DataFolder, prompt: str) -> Path | None:
    """Returns the backup, if the preset held something that sfiles did not write."""
    file, backup = location(), None
    with refusing_with(f"{show_path(file)} cannot be written"):
        data.create()
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.exists() and not is_ours(data):
            backup = unused_name(file.with_suffix(".bak"))
            write_atomically(backup, file.read_bytes())
        _write(data, _load() or _empty(), prompt)
    return backup


def keep_current(data: DataFolder, present_prompt: Callable[[], str]) -> None:
    if (written := _last_written(data)) is None:
        return
    with suppress(OSError), _writing:
        if (prompt := present_prompt()) != written and is_ours(data) and (preset := _load()):
            _write(data, preset, prompt)


def remove(data: DataFolder) -> bool:
    """Only if it is just as sfiles wrote it: the user may have saved other settings in it."""
    written = _last_written(data)
    if is_untouched := written is not None and _load() == _with_prompt(_empty(), written):
        location().unlink()
    (data / _LAST_WRITTEN).unlink(missing_ok=True)
    return is_untouched


def is_ours(data: DataFolder) -> bool:
    preset, written = _load(), _last_written(data)
    field = {"key": _PROMPT_KEY, "value": written}
    return preset is not None and field in preset["operation"]["fields"]


def _write(data: DataFolder, preset: dict[str, Any], prompt: str) -> None:
    write_atomically(location(), json.dumps(_with_prompt(preset, prompt), indent=2).encode("ascii"))
    write_atomically(data / _LAST_WRITTEN, prompt.encode("utf-8"))


def _with_prompt(preset: dict[str, Any], prompt: str) -> dict[str, Any]:
    others = [field for field in preset["operation"]["fields"] if field.get("key") != _PROMPT_KEY]
    fields = [{"key": _PROMPT_KEY, "value": prompt}, *others]
    return preset | {"operation": preset["operation"] | {"fields": fields}}


def _empty() -> dict[str, Any]:
    nothing: dict[str, Any] = {"fields": []}
    return {"identifier": f"@local:{NAME}", "name": NAME, "operation": nothing, "load": nothing}


def _load() -> dict[str, Any] | None:
    """None if it is missing, or of a shape that is not understood."""
    with suppress(OSError, ValueError):
        match preset := json.loads(location().read_bytes()):
            case {"operation": {"fields": list(fields)}}:
                return preset if all(isinstance(field, dict) for field in fields) else None
    return None


def _last_written(data: DataFolder) -> str | None:
    try:
        return (data / _LAST_WRITTEN).read_bytes().decode("utf-8", "replace")
    except OSError:
        return None
