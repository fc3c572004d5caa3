"""The scripts in `package.json`."""

import json
import os
from dataclasses import replace

from sfiles.access.gate import Checked, Gate
from sfiles.base.display import one_line, shortened
from sfiles.checks.commands import Command, digest_of, is_plain_name, role_of
from sfiles.checks.declared import program_command, text_of, upward

_LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
}


def script_commands(gate: Gate, project: Checked) -> list[Command]:
    if (text := text_of(gate, project.path / "package.json")) is None:
        return []
    try:
        package = json.loads(text)
        scripts = {
            name: body for name, body in package.get("scripts", {}).items() if isinstance(body, str)
        }
    except (ValueError, AttributeError, RecursionError) as error:
        fault = error if isinstance(error, ValueError) else "scripts must be an object"
        reason = f"package.json is not valid ({fault}). Mend it first."
        return [Command("package.json", project.path, (), "npm run", unavailable=reason)]
    manager = _manager(gate, project, str(package.get("packageManager")))
    declaration = digest_of(json.dumps([scripts, package.get("config")], sort_keys=True))
    run = program_command("", project.path, [manager, "run"], "other")
    return [_script(replace(run, declaration=declaration), name, scripts) for name in scripts]


def _script(run: Command, name: str, scripts: dict[str, str]) -> Command:
    steps = [step for step in (f"pre{name}", name, f"post{name}") if step in scripts]
    lines = [f"{run.shown} {name}", *(f"{step}: {scripts[step]}" for step in steps)]
    # Every further line is indented, so that a script cannot pose as a second command.
    shown = "\n  ".join(line.replace("\n", "\n    ") for line in lines)
    if is_plain_name(name):
        argv, line = (*run.argv, name), " && ".join(scripts[s] for s in steps if s != f"post{name}")
        return replace(run, name=name, argv=argv, shown=shown, role=role_of(name), line=line)
    reason = "That script's name could act as an option or as shell code. Rename the script."
    return replace(
        run, name=shortened(one_line(name), 40), argv=(), shown=shown, unavailable=reason
    )


def _manager(gate: Gate, project: Checked, declared: str) -> str:
    for folder in upward(gate, project):
        for lock_file, manager in _LOCK_FILES.items():
            if os.path.isfile(folder / lock_file):
                return manager
    named = declared.partition("@")[0]
    return named if named in _LOCK_FILES.values() else "npm"
