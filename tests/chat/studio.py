"""The chat plugin, built as LM Studio's installer builds it, running in `host.cjs`."""

import json
import os
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sfiles.base.locations import lmstudio_home
from sfiles.lmstudio.chat_installer import prepare
from tests.needs import need
from tests.node import node_modules

_BUILD = """
require("esbuild").buildSync({
  entryPoints: ["src/index.ts"], outfile: ".lmstudio/production.js", platform: "node",
  target: "node18.16.0", sourcemap: "inline", treeShaking: true, bundle: true, packages: "external",
})
"""


@dataclass
class Sent:
    """A message as the model would get it, and the lines shown to the user."""

    text: str
    files: list[str]
    statuses: list[str]


@contextmanager
def studio(data):
    """Yields `send(text, *stored_files)`. Like LM Studio, it gives the plugin no HOME or PATH."""
    environment = {"NODE_PATH": str(node_modules()), "SYSTEMROOT": os.getenv("SYSTEMROOT", "")}
    node, folder = need("node"), prepare(data)
    subprocess.run([node, "-e", _BUILD], cwd=folder, env=environment, check=True)
    built, user_files = folder / ".lmstudio/production.js", lmstudio_home() / "user-files"
    with subprocess.Popen(
        [node, Path(__file__).with_name("host.cjs"), built, user_files],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
    ) as host:

        def send(text, *files, earlier=(("user", "Hello"),)):
            content = [{"type": "text", "text": text}, *map(_file_part, files)]
            history = [
                {"role": role, "content": [{"type": "text", "text": said}]}
                for role, said in earlier
            ]
            host.stdin.write(json.dumps({"content": content, "earlier": history}).encode() + b"\n")
            host.stdin.flush()
            answer = json.loads(host.stdout.readline())
            assert answer["type"] == "complete", answer
            parts = answer["processed"]["content"]
            return Sent(
                "".join(part.get("text", "") for part in parts),
                [part["identifier"] for part in parts if part["type"] == "file"],
                answer["statuses"],
            )

        yield send


def _file_part(stored):
    kind = {".png": "image", ".pdf": "application/pdf"}.get(stored.suffix, "text/plain")
    return {
        "type": "file",
        "name": stored.name,
        "identifier": stored.name,
        "sizeBytes": 1,
        "fileType": kind,
    }
