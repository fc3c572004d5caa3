"""The `sfiles` entry in LM Studio's `mcp.json`."""

import json
import os
import time
from pathlib import Path
from typing import Any

from sfiles.base.app_files import unused_name, write_atomically
from sfiles.base.display import show_path
from sfiles.base.endpoint import running_url, token
from sfiles.base.locations import DataFolder, lmstudio_home, real
from sfiles.base.processes import python_module
from sfiles.base.refusal import Refusal, refusing_with, why
from sfiles.base.settings import load_settings

NAME, SERVERS = "sfiles", "mcpServers"
Entry = dict[str, Any]
_OUR_KEYS = ("command", "args", "env", "url", "headers")
RECONNECT = "Run `sfiles connect`."


def location() -> Path:
    return lmstudio_home() / "mcp.json"


def bridge_entry(data: DataFolder) -> Entry:
    """Links are not followed: a virtual environment's Python is a link to one without sfiles."""
    python, *arguments = python_module("sfiles")
    entry: Entry = {"command": os.path.abspath(python), "args": [*arguments, "bridge"]}
    # LM Studio passes on little of the environment, and these move the data folder.
    if os.environ.get("SFILES_HOME") or os.environ.get("XDG_DATA_HOME"):
        entry["env"] = {"SFILES_HOME": str(data.root)}
    return entry


def http_entry(data: DataFolder) -> Entry:
    if not (url := running_url(data)):
        if not (port := load_settings(data / "config.toml").port):
            raise Refusal(
                "The setting `port` is 0, so the address changes at every start.",
                "Set a fixed port, or connect without --http.",
            )
        url = f"http://127.0.0.1:{port}/mcp"
    return {"url": url, "headers": {"Authorization": f"Bearer {token(data, 'model')}"}}


def current_entry() -> Entry | None:
    found = load(location(), SERVERS, {})[0][SERVERS].get(NAME)
    return found if isinstance(found, dict) else None


def put(entry: Entry | None) -> tuple[bool, Path | None]:
    """None takes the entry out. Returns whether the file changed, and its backup."""
    config, original = load(location(), SERVERS, {})
    servers = config[SERVERS]
    earlier = dict(servers)
    if entry is None:
        servers.pop(NAME, None)
    else:
        servers[NAME] = merged(servers.get(NAME), entry)
    if servers == earlier:
        return False, None
    return True, save(location(), config, original)


def save(file: Path, config: dict[str, Any], original: bytes) -> Path | None:
    """Returns the backup of `original`, unless that was empty."""
    backup = None
    text = json.dumps(config, indent=2, ensure_ascii=False) + "\n"
    with refusing_with(f"{show_path(file)} cannot be written"):
        file.parent.mkdir(parents=True, exist_ok=True)
        if original:
            moment = time.strftime("%Y%m%d-%H%M%S")
            backup = unused_name(file.with_name(f"{file.name}.{moment}.bak"))
            write_atomically(backup, original)
        write_atomically(file, text.encode("utf-8", "backslashreplace"))
    return backup


def verify(data: DataFolder) -> str:
    """Says how LM Studio reaches sfiles, or refuses with the fault and how to mend it."""
    entry, file = current_entry(), show_path(location())
    if entry is None:
        raise Refusal(f"{file} has no entry for sfiles.", RECONNECT)
    return verify_entry(data, entry, file)


def verify_entry(data: DataFolder, entry: Entry, file: str) -> str:
    if "url" in entry:
        wanted, headers = http_entry(data), entry.get("headers")
        again = "Run `sfiles connect --http`."
        if entry["url"] != wanted["url"]:
            raise Refusal(f"The address in {file} is not {wanted['url']}.", again)
        if not (isinstance(headers, dict) and wanted["headers"].items() <= headers.items()):
            raise Refusal(f"The token in {file} is not this install's.", again)
        return f"{file} points to {wanted['url']}"
    command, arguments = str(entry.get("command")), entry.get("args")
    if not (os.path.isabs(command) and os.path.isfile(command)):
        raise Refusal(f"The command in {file} is not the full path of a program.", RECONNECT)
    if not (isinstance(arguments, list) and arguments[-1:] == ["bridge"]):
        raise Refusal(f"The entry in {file} does not start `sfiles bridge`.", RECONNECT)
    if real(Path(command).parent) != real(Path(bridge_entry(data)["command"]).parent):
        raise Refusal(f"The entry in {file} starts another install of sfiles.", RECONNECT)
    if _data_folder(entry) != _data_folder(bridge_entry(data)):
        raise Refusal(f"The entry in {file} is for another data folder.", RECONNECT)
    return f"{file} starts the bridge"


def _environment(entry: Entry) -> dict[str, Any]:
    return dict(found) if isinstance(found := entry.get("env"), dict) else {}


def _data_folder(entry: Entry) -> Path | None:
    return real(str(folder)) if (folder := _environment(entry).get("SFILES_HOME")) else None


def merged(earlier: object, entry: Entry) -> Entry:
    """Keeps what the user added by hand, such as a timeout or a variable."""
    if not isinstance(earlier, dict):
        return entry
    both = entry | {key: value for key, value in earlier.items() if key not in _OUR_KEYS}
    added = _environment(earlier)
    added.pop("SFILES_HOME", None)
    if added and "command" in entry:
        both["env"] = added | _environment(entry)
    return both


def load(path: Path, key: str, empty: object) -> tuple[dict[str, Any], bytes]:
    """The file's settings, whose servers under `key` have the type of `empty`, and its bytes."""
    file = show_path(path)
    next_step = "It was left as it is. Mend it, or add what `sfiles connect --print` shows by hand."
    try:
        original = path.read_bytes()
    except FileNotFoundError:
        original = b""
    except OSError as error:
        raise Refusal(f"{file} cannot be read: {why(error)}.") from error
    try:
        text = original.decode(json.detect_encoding(original))
        config = json.loads(text) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{file} is not valid JSON: {error}.", next_step) from error
    if not isinstance(config, dict) or not isinstance(config.setdefault(key, empty), type(empty)):
        raise Refusal(f"{file} does not have the form {json.dumps({key: empty})}.", next_step)
    return config, original
