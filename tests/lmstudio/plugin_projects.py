"""A plugin project, and a scratch LM Studio home in which it has been installed once."""

import json
import shutil
import sys

from sfiles.base.locations import lmstudio_home
from tests.checks.projects import write
from tests.node import node_modules

MANIFEST = {"type": "plugin", "runner": "node", "owner": "acme", "name": "notes"}


def plugin_project(folder, greeting="new", **manifest):
    index = f"export async function main() {{ console.log({greeting!r} as string); }}"
    files = {"manifest.json": json.dumps(MANIFEST | manifest), "package.json": "{}"}
    return write(folder, files | {"src/index.ts": index})


def installed_once():
    """Returns the installed plugin's folder. The home's esbuild is the real one."""
    name = "esbuild.exe" if sys.platform == "win32" else "esbuild"
    utils = lmstudio_home() / ".internal" / "utils"
    utils.mkdir(parents=True)
    shutil.copy(next(node_modules().glob(f"@esbuild/*/**/{name}")), utils / name)
    place = plugin_project(lmstudio_home() / "extensions/plugins/acme/notes", "old")
    entry = 'import("./../src/index.ts").then((plugin) => plugin.main());'
    files = {".lmstudio/entry.ts": entry, ".lmstudio/production.js": 'console.log("old");'}
    return write(place, files | {"src/retired.ts": "", "node_modules/zod/index.js": ""})
