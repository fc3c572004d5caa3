"""`config.toml`. The dataclass is the one list of settings, with their defaults and meanings."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from sfiles.base.app_files import read_toml, toml_text, toml_value, write_toml
from sfiles.base.refusal import Refusal

Value = bool | int | float | str | tuple[str, ...]
V = TypeVar("V", bound=Value)


def _setting(
    key: str,
    default: V,
    meaning: str,
    within: tuple[float, float] | None = None,
    among: tuple[str, ...] = (),
) -> V:
    metadata = {"key": key, "meaning": meaning, "within": within, "among": among}
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Settings:
    port: int = _setting(
        "port", 47615, "The server's port from the next start; 0 picks a free one.", (0, 65535)
    )
    reply_chars: int = _setting(
        "reply_chars",
        8000,
        "No reply to the model is longer. Left out, it follows the loaded model's context.",
        (500, 1_000_000),
    )
    read_before_edit: bool = _setting(
        "read_before_edit",
        False,
        "An edit to a file that the model has not read is refused, even if it is unambiguous.",
    )
    instructions: str = _setting("instructions", "", "Standing instructions for every chat.")
    tool_list: str = _setting(
        "tools.list",
        "fitted",
        "`fitted` lists the few tools that small models do best with; `all` lists every one.",
        among=("fitted", "all"),
    )
    project_commands: bool = _setting(
        "tools.project_commands", True, "Offer a project's own checks, and handoffs."
    )
    reorganize: bool = _setting(
        "tools.reorganize", False, "The model may propose moves, deletions and new folders."
    )
    shell: bool = _setting(
        "tools.shell", False, "The model may propose any command line. Each one waits for you."
    )
    javascript: bool = _setting(
        "tools.javascript", False, "The model may run JavaScript in Deno, away from your files."
    )
    media: bool = _setting("tools.media", False, "The model may control the media player.")
    run_minutes: float = _setting(
        "tools.run_minutes", 15.0, "A run is stopped after this many minutes.", (0.001, 10_000)
    )
    shell_allow: tuple[str, ...] = _setting(
        "tools.shell_allow", (), "If not empty, each part of a command line must match one."
    )
    shell_deny: tuple[str, ...] = _setting(
        "tools.shell_deny", (), "No part of a command line may match one, such as `rm *`."
    )
    index_folders: tuple[str, ...] = _setting(
        "index.folders", ("~",), "Where names are indexed, besides the granted folders."
    )
    never_look_in: tuple[str, ...] = _setting(
        "index.never_look_in", (), "Folders that the index skips: paths, or bare names."
    )
    attachments_folder: str = _setting(
        "attachments.folder",
        "~/Documents/sfiles attachments",
        "Where chat attachments are copied, or `off`.",
    )
    chat_approvals: bool = _setting(
        "chat.approvals",
        False,
        "Apply, reject, keep and undo work from the chat. The risk: pasted text or another "
        "plugin can then approve a change.",
    )
    backup_days: int = _setting(
        "backups.keep_days",
        0,
        "Older backups are deleted at start, and their changes cannot be undone. 0 keeps all.",
        (0, 100_000),
    )
    commit_author: str = _setting(
        "git.author", "sfiles <sfiles@localhost>", "The author of commits, where they are on."
    )
    theme: str = _setting("app.theme", "sfiles-dark", "The colour theme.")
    bell: bool = _setting("app.bell", False, "Ring once when a burst of proposals arrives.")
    side_by_side: bool = _setting("app.side_by_side", False, "Show diffs side by side.")
    key_seconds: float = _setting(
        "app.key_seconds",
        0.7,
        "A key that changes something waits this long. Below your keyboard's repeat delay, a held"
        " key acts once.",
        (0.3, 2.5),
    )

    def value(self, key: str) -> Value:
        found: Value = getattr(self, FIELDS[key].name)
        return found


FIELDS = {item.metadata["key"]: item for item in fields(Settings)}


def load_settings(path: Path) -> Settings:
    """A fault is refused, not defaulted: a mistyped privacy setting must not pass unnoticed."""
    given = _flattened(read_toml(path))
    values: dict[str, Any] = {key: _checked(path, key, value) for key, value in given.items()}
    return Settings(**{FIELDS[key].name: value for key, value in values.items()})


def save_setting(path: Path, key: str, value: Value) -> None:
    """The rest of the file stays as it was typed."""
    import tomlkit

    _checked(path, key, value)
    load_settings(path)  # refuses a damaged file
    document = tomlkit.parse(toml_text(path))
    section, _, name = key.rpartition(".")
    table = document.setdefault(section, {}) if section else document
    table[name] = toml_value(value)
    write_toml(path, document.as_string(), backup=path.with_name(f"{path.name}.bak"))


def _flattened(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in table.items():
        is_section = isinstance(value, dict)
        flat |= _flattened(value, f"{prefix}{name}.") if is_section else {prefix + name: value}
    return flat


def _checked(path: Path, key: str, value: Any) -> Value:
    if key not in FIELDS:
        from difflib import get_close_matches

        hint = "".join(f"Did you mean {near}?" for near in get_close_matches(key, FIELDS, 1))
        raise Refusal(f"{path}: {key} is not a setting.", hint or "Remove it.")
    default, within = FIELDS[key].default, FIELDS[key].metadata["within"]
    if isinstance(default, tuple):
        wanted = 'a list of texts, such as ["a", "b"]'
        fits = isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
    elif among := FIELDS[key].metadata["among"]:
        wanted, fits = " or ".join(f'"{choice}"' for choice in among), value in among
    elif within:
        wanted = f"a number from {within[0]:,} to {within[1]:,}"
        fits = type(value) in (int, type(default)) and within[0] <= value <= within[1]
    else:
        wanted = "true or false" if isinstance(default, bool) else "a text in quotes"
        fits = type(value) is type(default)
    if not fits:
        raise Refusal(f"{path}: {key} is {value!r}.", f"It must be {wanted}.")
    checked: Value = tuple(value) if isinstance(value, list) else value
    return checked
