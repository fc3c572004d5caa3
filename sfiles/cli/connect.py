"""`sfiles connect`."""

import json
from pathlib import Path

from sfiles.base.display import show_path
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.cli.prompt import present_prompt
from sfiles.lmstudio import bionic, chat_installer, mcp_json, preset

_NEXT = """
Next:
  1. Open the app with `sfiles FOLDER`, and keep it open.
  2. In an LM Studio chat, switch on the integration `mcp/sfiles`, and pick the preset `sfiles`.
  3. At the first tool call, choose to always allow sfiles. Changes still wait for your key.
"""
_BY_ADDRESS = "For a host that keeps its servers elsewhere, `sfiles connect --http --print`"
_ADDED = {True: "Added sfiles to", False: "sfiles is already in"}
_REMOVED = {True: "Took sfiles out of", False: "sfiles is not in"}
_PLUGIN_ON = "In an LM Studio chat, switch on the integration `sfiles/chat`. Try: /files status"


def connect(data: DataFolder, *, http: bool, print_only: bool, plugin: bool, remove: bool) -> None:
    if remove and (http or print_only):
        raise Refusal("--remove does not go with --http or --print.")
    if remove and plugin:
        raise Refusal("Only LM Studio can remove a plugin.", "Delete `sfiles/chat` there.")
    if remove:
        _remove(data)
    elif plugin:
        if http:
            raise Refusal("--plugin does not go with --http.", "Run them one after the other.")
        _install_plugin(data, print_only)
    else:
        entry = mcp_json.http_entry(data) if http else mcp_json.bridge_entry(data)
        if print_only:
            print(json.dumps({mcp_json.SERVERS: {mcp_json.NAME: entry}}, indent=2))
        else:
            _add(data, entry)


def _add(data: DataFolder, entry: mcp_json.Entry) -> None:
    is_first = not mcp_json.location().parent.exists()
    _report(mcp_json.location(), *mcp_json.put(entry), _ADDED)
    backup = preset.install(data, present_prompt(data))
    print(f"The system prompt is in the preset {show_path(preset.location())}.")
    if backup:
        print(f"The preset as you had it: {show_path(backup)}")
    if bionic.is_installed():  # Only its entries for a command are known, so it gets the bridge.
        _report(bionic.location(), *bionic.put(mcp_json.bridge_entry(data)), _ADDED)
        print("If Bionic is open, restart it.")
    if is_first:
        print("LM Studio has not been run on this account yet. It finds the entry when it is.")
    print(_NEXT)
    if "url" in entry:
        print(f"Start sfiles before LM Studio, which connects to {entry['url']}.")
    else:
        print(f"{_BY_ADDRESS} gives the URL and token.")


def _remove(data: DataFolder) -> None:
    _report(mcp_json.location(), *mcp_json.put(None), _REMOVED)
    if preset.remove(data):
        print(f"Removed the preset {show_path(preset.location())}.")
    if bionic.is_installed():
        _report(bionic.location(), *bionic.put(None), _REMOVED)


def _report(file: Path, changed: bool, backup: Path | None, wording: dict[bool, str]) -> None:
    print(f"{wording[changed]} {show_path(file)}.")
    if backup:
        print(f"The file as it was: {show_path(backup)}")


def _install_plugin(data: DataFolder, print_only: bool) -> None:
    folder, lms = chat_installer.prepare(data), chat_installer.find_lms()
    steps = (
        "To install the chat plugin:\n"
        "  1. Start LM Studio. Its first run also installs its command line, `lms`.\n"
        f"  2. In a terminal, go to {folder}\n"
        "  3. Run: lms dev --install\n"
        f"  4. {_PLUGIN_ON}"
    )
    if print_only or not lms:
        print(steps if lms else f"`lms` was not found. {steps}")
        return
    print("Installing the chat plugin through lms...", flush=True)
    try:
        chat_installer.install(lms, folder)
    except Refusal:
        print(steps)
        raise
    print(f"Installed. {_PLUGIN_ON}")
