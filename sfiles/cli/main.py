"""The `sfiles` command. Exit status: 0 done, 1 refused in whole or in part, 2 bad usage."""

import argparse
import gc
import io
import os
import sys
from contextlib import suppress

from sfiles import __version__
from sfiles.base.display import visible
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal, why

_PROGRAMS = {
    "[FOLDER...]": "Open the app, granting each FOLDER (write ./demo for a folder named demo)",
    "serve [FOLDER...]": "The same with no screen: one line for each event",
    "demo": "The app on a scratch project, driven by a scripted client",
    "connect": "Add sfiles to LM Studio (--http, --print, --plugin, --remove)",
    "prompt": "Print the system prompt for the present grants",
    "doctor": "Check the whole set-up, and say how to mend each fault",
    "bridge": "MCP over stdio: this is what LM Studio starts",
    "call TOOL [NAME=VALUE...]": "Call a tool as a model would",
    "privacy check TEXT": "Exit 1 if TEXT holds a detail that the model was shown",
    "privacy guard [--ask] -- COMMAND...": "Run another MCP server behind that check",
}
_GROUPS = {
    "Start and set up": "[FOLDER...] serve demo connect prompt doctor",
    "Review changes": "status pending apply reject keep undo history autoapply",
    "Folders": "grant revoke note trust untrust check commits memory reindex",
    "Carry work into a new chat": "handoff resume",
    "Privacy": "privacy",
    "For scripts and other programs": "call bridge",
}
_HELP_COLUMN = 28


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A pipe on Windows would get the code page.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            status = _run(sys.argv[1:])
        except ExceptionGroup as group:  # The MCP server wraps whatever is raised while it runs.
            raise group.exceptions[0] from group
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    except Refusal as refusal:
        print(visible(str(refusal)), file=sys.stderr)
        status = 1
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(visible(f"{place}{why(error)}."), file=sys.stderr)
        status = 1
    except KeyboardInterrupt:
        status = 130
    except Exception as bug:
        _report(bug)
        status = 1
    sys.exit(status)


def _run(words: list[str]) -> int:
    data = DataFolder.find()
    name, rest = (words[0], words[1:]) if words else ("", [])
    if name == "bridge":
        from sfiles.server.bridge import Bridge

        _parser(name).parse_args(rest)
        Bridge(data).run()
        return 0

    from sfiles.actions.user.grammar import USAGE
    from sfiles.cli import shell

    if name == "privacy":
        from sfiles.cli.privacy import privacy

        return privacy(data, rest)
    own = [] if name == "check" and "=" in "".join(rest) else rest  # the rest is a command line
    if name in ("help", "-h", "--help") or (name in USAGE and own[-1:] in (["-h"], ["--help"])):
        print(_help(USAGE))
        return 0
    if name in USAGE or name == "/files":
        return shell.command(data, words)
    if name == "call":
        parser = _parser(name)
        parser.add_argument("tool")
        parser.add_argument("pairs", nargs="*", metavar="NAME=VALUE", type=_pair)
        options = parser.parse_args(rest)
        return shell.call(data, options.tool, dict(options.pairs))
    if name == "prompt":
        from sfiles.cli.prompt import present_prompt

        _parser(name).parse_args(rest)
        print(visible(present_prompt(data)))
        return 0
    if name == "doctor":
        from sfiles.cli.doctor import doctor

        _parser(name).parse_args(rest)
        return doctor(data)
    shell.refuse_inside_a_run()
    if name == "connect":
        return _connect(data, rest)
    if name == "demo":
        from sfiles.cli.demo import demo

        _parser(name).parse_args(rest)
        return demo()
    return _open(data, rest if name == "serve" else words, with_screen=name != "serve")


def _help(commands: dict[str, tuple[str, str]]) -> str:
    import textwrap

    rows = [*_PROGRAMS.items(), *commands.values()]
    lines = ["Usage: sfiles [COMMAND] ..."]
    for heading, names in _GROUPS.items():
        lines += ["", f"{heading}:"]
        grouped = (row for name in names.split() for row in rows if row[0].split()[0] == name)
        for usage, meaning in grouped:
            lead = f"  sfiles {usage}"
            if len(lead) + 2 > _HELP_COLUMN:
                lines.append(lead)
                lead = ""
            for line in textwrap.wrap(meaning, 79 - _HELP_COLUMN):
                lines.append(lead.ljust(_HELP_COLUMN) + line)
                lead = ""
    return "\n".join([*lines, "", "sfiles and sfiles serve take --port N; 0 picks a free port."])


def _connect(data: DataFolder, words: list[str]) -> int:
    from sfiles.cli.connect import connect

    parser = _parser("connect")
    flag = parser.add_argument
    flag("--http", action="store_true", help="add the URL instead of the bridge")
    flag("--print", action="store_true", dest="print_only", help="only print the entry")
    flag("--plugin", action="store_true", help="install the chat plugin")
    flag("--remove", action="store_true", help="take the entry out")
    connect(data, **vars(parser.parse_args(words)))
    return 0


def _open(data: DataFolder, words: list[str], *, with_screen: bool) -> int:
    parser = _parser("" if with_screen else "serve")
    parser.add_argument("folders", nargs="*", metavar="FOLDER")
    parser.add_argument("--port", type=_port)
    parser.add_argument("--version", action="version", version=f"sfiles {__version__}")
    options = parser.parse_intermixed_args(words)
    for folder in options.folders:
        if not os.path.isdir(os.path.expanduser(folder)):
            parser.error(f"{visible(folder)} is neither a command nor a folder. See sfiles --help.")

    if with_screen:
        # Start-up makes little garbage, and looking for it took a tenth of the time to the first
        # frame. `run_app` turns this on again.
        gc.disable()
    import asyncio

    from sfiles.cli import hosting

    run = hosting.run_app if with_screen else hosting.run_server
    return asyncio.run(run(data, options.folders, options.port))


def _parser(name: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(prog=f"sfiles {name}".strip(), allow_abbrev=False)


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError("must be a number from 0 to 65535")
    return int(text)


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{visible(text)} is not NAME=VALUE")
    return name, value


def _report(bug: Exception) -> None:
    import traceback

    log = DataFolder.find() / "sfiles.log"
    with suppress(OSError), log.open("a", encoding="utf-8", errors="backslashreplace") as file:
        traceback.print_exception(bug, file=file)
    print(visible(f"sfiles hit a bug: {bug!r}. The details are in {log}"), file=sys.stderr)
