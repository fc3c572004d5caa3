"""Installs the chat plugin, whose source is in `chat_plugin/`."""

import json
import shutil
import subprocess
from pathlib import Path

from sfiles.base.display import one_line, shortened
from sfiles.base.locations import DataFolder, lmstudio_home
from sfiles.base.refusal import Refusal, refusing_with, why

_SOURCE = Path(__file__).with_name("chat_plugin")
_SECONDS = 300  # LM Studio downloads the SDK meanwhile.


def prepare(data: DataFolder) -> Path:
    """A copy of the plugin that knows where the data folder is: its process may get no HOME."""
    folder = data / "chat-plugin"
    with refusing_with(f"{folder} cannot be written"):
        data.create()
        # File by file, since copytree would copy a read-only install's permissions too.
        for source in filter(Path.is_file, _SOURCE.rglob("*")):
            copy = folder / source.relative_to(_SOURCE)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
        place = json.dumps({"dataFolder": str(data.root)})
        (folder / "src" / "place.json").write_text(place, encoding="ascii")
    return folder


def find_lms() -> str | None:
    """LM Studio's command line, which is on the PATH only if the user has put it there."""
    return shutil.which("lms", path=lmstudio_home() / "bin") or shutil.which("lms")


def install(lms: str, folder: Path) -> None:
    try:
        done = subprocess.run(
            [lms, "dev", "--install", "--yes"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_SECONDS,
        )
    except OSError as error:
        raise Refusal(f"lms cannot be started: {why(error)}.") from error
    except subprocess.TimeoutExpired as error:
        raise Refusal(f"lms did not finish in {_SECONDS // 60} minutes.") from error
    if done.returncode:
        said = " ".join(done.stdout.decode("utf-8", "replace").split())
        raise Refusal(
            f"lms could not install the plugin (exit status {done.returncode}).",
            shortened(one_line(said), 600),
        )
