"""`sfiles doctor`: each check returns a finding, or refuses with the fault and its mend."""

import asyncio
import json
import shutil
import socket
import stat
import subprocess
import sys
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sfiles.access.gate import Gate, require_listable
from sfiles.actions.config import Config
from sfiles.actions.memory import FULL, Memory
from sfiles.actions.user.grammar import Command
from sfiles.base import endpoint
from sfiles.base.display import counted, show_path, show_size, visible
from sfiles.base.isolated import run_isolated
from sfiles.base.locations import DataFolder, lmstudio_home
from sfiles.base.processes import python_module
from sfiles.base.refusal import Refusal, refusing_with
from sfiles.base.settings import load_settings
from sfiles.cli import shell
from sfiles.control import messages
from sfiles.documents import ocr
from sfiles.documents.formats import NOT_ON_EVERY_SYSTEM
from sfiles.extras import javascript, media
from sfiles.lmstudio import bionic, mcp_json, preset, sizing
from sfiles.lmstudio.api import loaded_model
from sfiles.search import ripgrep

_LITTLE_SPACE = 200 * 10**6


class _Note(Refusal):
    """Worth mending, though sfiles works without."""


def doctor(data: DataFolder) -> int:
    shell.refuse_inside_a_run()
    checks: dict[str, Callable[[DataFolder], str]] = {
        "Data folder": _data_folder,
        "Settings": _settings,
        "Records": _records,
        "Folders": _folders,
        "Server": _server,
        "Bridge": _bridge,
        "LM Studio": _lmstudio,
        **({"Bionic": bionic.verify} if bionic.is_installed() else {}),
        "Preset": _preset,
        "Model": _model,
        "Chat plugin": _chat_plugin,
        "Search": _search,
        "Index": _index,
        "Documents": _documents,
        "Scans": _scans,
        "PDF forms": _forms,
        "Projects": _projects,
        "Memory": _memory,
        "JavaScript": _javascript,
        "Media": _media,
    }
    faults = 0
    for title, check in checks.items():
        try:
            finding = f"ok     {title}: {check(data)}"
        except _Note as note:
            finding = f"note   {title}: {note}"
        except (Refusal, OSError) as fault:
            finding, faults = f"FAULT  {title}: {fault}", faults + 1
        print(visible(finding), flush=True)
    if faults:
        print(f"{counted(faults, 'fault')} to mend.", file=sys.stderr)
    return 1 if faults else 0


@cache
def _status(data: DataFolder) -> dict[str, Any]:
    answer = shell.send(data, messages.carry_out([Command("status", option="json")]))
    status: dict[str, Any] = json.loads(answer["done"][0])
    return status


def _data_folder(data: DataFolder) -> str:
    with refusing_with(f"{data.root} cannot be made", "Set SFILES_HOME."):
        data.root.mkdir(mode=0o700, parents=True, exist_ok=True)
    if sys.platform != "win32" and stat.S_IMODE(data.root.stat().st_mode) & 0o077:
        raise Refusal(f"Others can read {data.root}.", "Start sfiles, or chmod it to 700.")
    if (free := shutil.disk_usage(data.root).free) < _LITTLE_SPACE:
        raise Refusal(f"Only {show_size(free)} is free for backups.", "Free some space.")
    return f"{show_path(data.root)}, {show_size(free)} free"


def _settings(data: DataFolder) -> str:
    load_settings(file := data / "config.toml")
    return show_path(file) if file.exists() else "the defaults"


def _records(data: DataFolder) -> str:
    status = _status(data)
    found = f"{len(status['waiting'])} waiting, {len(status['applied'])} applied"
    aside = "".join(f"; {path.name} was set aside" for path in data.root.glob("state.db*damaged"))
    return f"{found}, {show_size(status['backup_bytes'])} of backups{aside}"


def _folders(data: DataFolder) -> str:
    rules = Gate(data).rules
    if rules.fault or not rules.granted:
        raise Refusal(rules.fault or "Nothing is granted. Run `sfiles grant FOLDER`.")
    for rule in rules.granted:
        if rule.missing:
            raise Refusal(f"{show_path(rule.path)} is missing.", "Plug its disk in, or revoke it.")
        require_listable(rule.path)
    return ", ".join(show_path(rule.path) for rule in rules.granted)


def _server(data: DataFolder) -> str:
    if url := endpoint.running_url(data):
        if "result" not in endpoint.post(data, "model", _request("ping")):
            raise Refusal(f"{url} does not answer as it should.", "Restart sfiles.")
        return f"answering at {url}"
    port = load_settings(data / "config.toml").port
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        raise Refusal(
            f"Not running, and another program has port {port}.",
            "The bridge copes; for `connect --http`, set another port in config.toml.",
        ) from None
    return "not running; start it with `sfiles`"


def _bridge(data: DataFolder) -> str:
    run = partial(subprocess.run, capture_output=True, timeout=30)
    try:
        asked = json.dumps(_request("initialize")).encode()
        answer = json.loads(run([*python_module("sfiles"), "bridge"], input=asked).stdout)
        return f"sfiles {answer['result']['serverInfo']['version']} starts and answers"
    except (ValueError, LookupError, subprocess.TimeoutExpired):
        raise Refusal("It does not answer.", "Reinstall sfiles.") from None


def _lmstudio(data: DataFolder) -> str:
    if not lmstudio_home().is_dir():
        raise Refusal(
            f"{show_path(lmstudio_home())} does not exist.",
            "Install LM Studio and open it once, then run `sfiles connect`.",
        )
    return mcp_json.verify(data)


def _preset(data: DataFolder) -> str:
    if not preset.location().exists():
        return "not installed (optional, but small models need its prompt: `sfiles connect`)"
    if not preset.is_ours(data):
        return "you have edited its prompt, so sfiles leaves it alone"
    return f"{show_path(preset.location())}; pick `{preset.NAME}` in a chat"


def _model(data: DataFolder) -> str:
    try:
        model = asyncio.run(loaded_model())
    except Refusal as refusal:
        return f"not known, as {refusal.reason} (optional: replies are sized to a known one)"
    config = Config(data / "config.toml")
    config.fitted_reply_chars = sizing.reply_chars(model)
    found = f"{model}; replies hold up to {config.settings.reply_chars:,} characters"
    if advice := sizing.advice(model):
        raise _Note(f"{found}.", " ".join(advice))
    return found


def _chat_plugin(data: DataFolder) -> str:
    installed = any(lmstudio_home().glob("extensions/plugins/sfiles/chat/manifest.json"))
    return "installed" if installed else "not installed (optional: `sfiles connect --plugin`)"


def _search(data: DataFolder) -> str:
    done = subprocess.run([ripgrep.program(), "--version"], capture_output=True)
    if done.returncode:
        raise Refusal("ripgrep does not start.", "Reinstall sfiles.")
    return done.stdout.decode("utf-8", "replace").splitlines()[0]


def _index(data: DataFolder) -> str:
    index = _status(data)["index"]
    return f"{index['state']}, {counted(index['names'], 'name')}"


def _documents(data: DataFolder) -> str:
    for library, formats in NOT_ON_EVERY_SYSTEM.items():
        if not find_spec(library):
            reason = f"{formats} files cannot be read, as {library} has no build for this system."
            raise _Note(reason, "On Windows on ARM, an x64 Python has it.")
    return "every format has its reader"


def _scans(data: DataFolder) -> str:
    if not (program := ocr.tesseract()):
        raise _Note("Scans and photos are not read without tesseract.", ocr.how_to_install())
    if not (languages := ocr.languages(program)):
        raise _Note("tesseract has no language to read in.", ocr.how_to_install())
    return f"read by tesseract, in {', '.join(languages)}"


def _forms(data: DataFolder) -> str:
    found = run_isolated(30, _load_pdf_libraries)
    if not find_spec("uharfbuzz"):
        reason = "Scripts that join cannot be drawn, as uharfbuzz has no build for this system."
        raise _Note(reason, "On Windows on ARM, an x64 Python has it.")
    return found


def _load_pdf_libraries() -> str:
    for library in ("pypdf", "pypdfium2", "fontTools", "cryptography"):
        try:
            import_module(library)
        except ImportError as error:
            raise Refusal(f"{library} does not load: {error}.", "Reinstall sfiles.") from error
    return "the PDF libraries load"


def _projects(data: DataFolder) -> str:
    if not shutil.which("git") and any(rule.commit for rule in Gate(data).rules.all):
        raise Refusal("Commits are on, but git is not on PATH.", "Install git.")
    found = [name for name in ("git", "make", "npm", "cargo", "go") if shutil.which(name)]
    return f"on PATH: {', '.join(found) or 'none of git, make, npm, cargo, go'}"


def _memory(data: DataFolder) -> str:
    memory = Memory(Gate(data))
    if not (folder := memory.folder()):
        return "off (optional: `sfiles memory FOLDER on`)"
    if folder.rule.access != "write":
        raise _Note(f"{folder} is read-only, so no note can be saved.", "Grant it again.")
    if not memory.has_room(1, 1):
        raise _Note(f"In {folder}, {FULL}.", "Delete some notes.")
    return f"{folder}, {counted(len(memory.notes()), 'note')}"


def _javascript(data: DataFolder) -> str:
    if not load_settings(data / "config.toml").javascript:
        return "off (optional: the setting tools.javascript)"
    deno = javascript.find_deno()
    if (result := asyncio.run(javascript.run("Deno.version.deno"))).fault:
        raise Refusal(f"{deno.program} does not run code: {result.output}", "Update or remove it.")
    return f"Deno {result.output.strip()}, {deno.origin}: {show_path(Path(deno.program))}"


def _media(data: DataFolder) -> str:
    if not load_settings(data / "config.toml").media:
        return "off (optional: the setting tools.media)"
    return f"through {media.PLAYER.name()}"


def _request(method: str) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": 1, "method": method}
