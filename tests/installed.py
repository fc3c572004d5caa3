"""`make wheel`: builds the wheel, installs it in a clean environment, and uses it from there.

`python -m tests.installed SOURCE` does the same for anything that pip takes, such as a git URL.
`--python` names the Python to install it for.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.startup import drain, in_terminal
from tests.forms.making import sample_form
from tests.rig import write

ROOT = Path(__file__).parent.parent


def install(scratch, source, python):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    if source is None:
        subprocess.run([*pip, "wheel", "--no-deps", "-w", scratch, ROOT], check=True)
        (source,) = scratch.glob("*.whl")
    subprocess.run([python, "-m", "venv", "--without-pip", scratch / "venv"], check=True)
    scripts = scratch / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
    subprocess.run([*pip, "--python", scratch / "venv", "install", source], check=True)
    return scripts / "sfiles"


def use(program, home):
    places = {"HOME": home, "USERPROFILE": home, "SFILES_HOME": home.parent / "data"}
    os.environ.update({name: str(place) for name, place in places.items()})

    def sfiles(*words):
        return subprocess.check_output([program, *words], cwd=home, encoding="utf-8")

    write(home / "shop" / "form.pdf", sample_form())
    note = home / "shop" / "a.txt"
    write(note, "a needle")
    (home / ".lmstudio").mkdir()
    sfiles("grant", "shop")
    assert "1|a needle" in sfiles("call", "search_in_files", "text=needle")
    sfiles("call", "fill_form", "path=form.pdf", "answers=1: Ада")
    sfiles("apply", "1")
    assert "Ада" in sfiles("call", "read_form", "path=form-filled.pdf")
    sfiles("call", "edit_file", "file=a.txt", "old_text=needle", "new_text=pin")
    assert note.read_bytes() == b"a needle"
    sfiles("apply", "2")
    assert note.read_bytes() == b"a pin"
    sfiles("undo", "2")
    assert note.read_bytes() == b"a needle"
    sfiles("connect")
    entry = json.loads((home / ".lmstudio" / "mcp.json").read_bytes())["mcpServers"]["sfiles"]
    assert Path(entry["command"]).parent == program.parent
    assert "lms dev --install" in sfiles("connect", "--plugin")
    sfiles("doctor")
    if sys.platform != "win32":
        watch_the_demo(program)


def watch_the_demo(program):
    with in_terminal([program, "demo"]) as (demo, terminal):
        drain(terminal, 60, until=b"whole change shown")
        os.write(terminal, b"q")
        drain(terminal, 60, until=b"\x1b[?1049l")  # back from the alternate screen
        assert demo.wait(60) == 0


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("source", nargs="?")
    parser.add_argument("--python", default=sys.executable)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(os.path.realpath(name))
        use(install(scratch, options.source, options.python), scratch / "home")
    print("The installed sfiles searches, fills a form, edits, undoes, connects and runs its demo.")


if __name__ == "__main__":
    main()
