"""Installs a plugin project over its installed copy, and takes that back. Everything blocks."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sfiles.access.gate import Checked, Gate
from sfiles.base.display import one_line, shortened, show_path, visible
from sfiles.base.locations import DataFolder, lmstudio_home, real
from sfiles.base.processes import child_environment
from sfiles.base.records import stored
from sfiles.base.refusal import Refusal
from sfiles.base.regex import lazy_regex
from sfiles.lmstudio import versions
from sfiles.lmstudio.versions import BUNDLE

KEPT_VERSIONS = 5
_MOST_ENTRIES = 5000
_MOST_BYTES = 50_000_000
_BUILD_SECONDS = 40
_NAME = lazy_regex(r"[a-z0-9]+([-_.][a-z0-9]+)*")
_RUNNERS = ("node", "ecmascript")
_ENTRY = ".lmstudio/entry.ts"
_ESBUILD_OPTIONS = (
    "--platform=node",
    "--target=node18.16.0",
    "--sourcemap=inline",
    "--tree-shaking=true",
    "--bundle",
    "--packages=external",
    f"--outfile={BUNDLE}",
    '--define:process.env.NODE_ENV="production"',
)


@stored("Plugin", "owner name")
@dataclass(frozen=True)
class Plugin:
    """The names come from a file that a model can edit, and become part of a path."""

    owner: str
    name: str

    def __post_init__(self) -> None:
        for value in (self.owner, self.name):
            if not (isinstance(value, str) and len(value) <= 100 and _NAME.fullmatch(value)):
                raise Refusal(
                    f"manifest.json has {shortened(one_line(repr(value)), 60)} as owner or name.",
                    "Both must be in lower case with hyphens, such as my-plugin.",
                )

    def __str__(self) -> str:
        return f"{self.owner}/{self.name}"

    def versions_folder(self, data: DataFolder) -> Path:
        """Where its earlier versions are kept."""
        return data / "installs" / self.owner / self.name


@stored("Installed", "plugin version before after left_out missing_packages")
@dataclass(frozen=True)
class Installed:
    plugin: Plugin
    version: int
    """The folder under `installs/OWNER/NAME/` that holds what was replaced."""
    before: str
    after: str
    left_out: tuple[str, ...] = ()
    missing_packages: tuple[str, ...] = ()

    def summary(self) -> str:
        text = f"Installed {self.plugin}. Restart the plugin in LM Studio to load it."
        if self.left_out:
            text += f" Left out, as secret or not granted: {_listed(self.left_out)}."
        if self.missing_packages:
            text += f" It lacks {_listed(self.missing_packages)}: run `lms dev --install` again."
        return text

    def kept_in(self, data: DataFolder) -> Path:
        return self.plugin.versions_folder(data) / str(self.version)


def plugin_of(gate: Gate, project: Checked) -> Plugin | None:
    """None unless it is a Node plugin for LM Studio. Refuses one whose names are not valid."""
    manifest = _json_object(gate, project.path / "manifest.json")
    if manifest.get("type") != "plugin" or manifest.get("runner") not in _RUNNERS:
        return None
    return Plugin(manifest.get("owner", ""), manifest.get("name", ""))


def place_of(plugin: Plugin) -> Path:
    """The installed plugin's folder, which no grant reaches."""
    path = real(_plugins_folder()) / plugin.owner / plugin.name
    if not os.path.isfile(path / _ENTRY):
        raise Refusal(
            f"{plugin} is not installed in LM Studio yet.",
            "Ask the user to run `lms dev --install` in the project once.",
        )
    # Through a link, the swap could replace the user's own sources.
    if any(real(part) != part for part in (path / "src", path / BUNDLE)):
        raise Refusal(f"The installed {plugin} is a link to another place.", "Tell the user.")
    return path


def shown_install(plugin: Plugin) -> str:
    """What the user approves. Refuses if the install could not even begin."""
    line = " ".join([show_path(_esbuild()), _ENTRY, *_ESBUILD_OPTIONS])
    return f"Replace src in {show_path(place_of(plugin))} with the project's\n  {line}"


def install(project: Checked, gate: Gate, data: DataFolder) -> Installed:
    if not (plugin := plugin_of(gate, project)):
        raise Refusal(f"{project} is not an LM Studio plugin.", "It needs a manifest.json.")
    place = place_of(plugin)
    with versions.staging(place) as stage:
        left_out = _copy_sources(gate, project, stage)
        _build(place, stage)
        before, after = versions.digest(place), versions.digest(stage)
        version = versions.keep(place, plugin.versions_folder(data))
        versions.swap_in(place, stage)
    versions.prune(plugin.versions_folder(data), KEPT_VERSIONS)
    return Installed(plugin, version, before, after, left_out, _lacking(gate, project, place))


def undo_install(installed: Installed, data: DataFolder) -> None:
    """Safe to repeat, should sfiles be killed before it has recorded the undo."""
    place, kept = place_of(installed.plugin), installed.kept_in(data)
    with versions.staging(place) as stage:
        now = versions.digest(place)
        if now == installed.before:
            return
        if now != installed.after:
            raise Refusal(
                f"The installed {installed.plugin} has changed since, so it was left alone.",
                "Undo any later install first.",
            )
        if not kept.is_dir() or versions.digest(kept) != installed.before:
            raise Refusal(
                f"The earlier version of {installed.plugin} is gone or damaged.",
                f"Only the last {KEPT_VERSIONS} are kept.",
            )
        versions.copy(kept, stage)
        versions.keep(place, installed.plugin.versions_folder(data))
        versions.swap_in(place, stage)


def recover_installs() -> None:
    versions.recover(_plugins_folder())


def _copy_sources(gate: Gate, project: Checked, stage: Path) -> tuple[str, ...]:
    """Returns what did not pass the gate, but for names that are hidden from the model."""
    if not gate.check(project.path / "src").path.is_dir():
        raise Refusal(f"{project} has no src folder.", "The plugin starts at src/index.ts.")
    left_out, size = [], 0
    waiting = [Path("src")]
    for relative in waiting:
        path = project.path / relative
        source = gate.passes(path)
        if source and source.path.is_file():
            content = source.read_bytes(_MOST_BYTES)
            size += len(content)
            (stage / relative).write_bytes(content)
        elif source and source.path.is_dir() and source.path not in map(real, path.parents):
            (stage / relative).mkdir()
            waiting += [relative / name for name in sorted(os.listdir(source.path))]
        elif not gate.hides(real(path.parent) / path.name):
            left_out.append(relative.as_posix())
        if len(waiting) > _MOST_ENTRIES or size > _MOST_BYTES:
            raise Refusal(f"{project}/src is too big to install.", "Tell the user.")
    return tuple(left_out)


def _build(place: Path, stage: Path) -> None:
    # Sources import manifest.json, and esbuild reads package.json and tsconfig.json.
    for file in (place / _ENTRY, *place.glob("*.json")):
        shutil.copyfile(file, stage / file.relative_to(place))
    try:
        built = subprocess.run(
            [_esbuild(), _ENTRY, *_ESBUILD_OPTIONS],
            cwd=stage,
            env=child_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_BUILD_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise Refusal("The build took too long. The installed plugin is unchanged.") from None
    if built.returncode:
        errors = visible(built.stderr.decode("utf-8", "replace").replace("\r\n", "\n")).strip()
        raise Refusal(
            f"The build failed; the installed plugin is unchanged.\n{shortened(errors, 1500)}\n",
            "Mend the error, then install again.",
        )


def _lacking(gate: Gate, project: Checked, place: Path) -> tuple[str, ...]:
    """Packages stay outside the bundle, so a new one builds well and then fails to load."""
    needed = _json_object(gate, project.path / "package.json").get("dependencies")
    names = needed if isinstance(needed, dict) else {}
    valid = (name for name in names if re.fullmatch(r"(@\w[\w.-]*/)?\w[\w.-]*", name))
    return tuple(name for name in valid if not os.path.isdir(place / "node_modules" / name))


def _json_object(gate: Gate, path: Path) -> dict[str, Any]:
    try:
        value = json.loads(gate.check(path).read_bytes(1_000_000))
    except (Refusal, ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _esbuild() -> Path:
    name = "esbuild.exe" if sys.platform == "win32" else "esbuild"
    path = lmstudio_home() / ".internal" / "utils" / name
    if not os.path.isfile(path):
        raise Refusal(
            f"LM Studio's {show_path(path)} is missing.", "Ask the user to open LM Studio."
        )
    return path


def _plugins_folder() -> Path:
    return lmstudio_home() / "extensions" / "plugins"


def _listed(names: tuple[str, ...]) -> str:
    return shortened(one_line(", ".join(names)), 200)
