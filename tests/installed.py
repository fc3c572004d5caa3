"""`make wheel`: builds the wheel, installs it in a clean environment, and uses it from there.

`python -m tests.installed SOURCE` does the same for anything that pip takes, such as a git URL.
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from tests.forms.making import sample_form
from tests.rig import write

ROOT = Path(__file__).parent.parent


def install(scratch, source):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    if source is None:
        subprocess.run([*pip, "wheel", "--no-deps", "-w", scratch, ROOT], check=True)
        (source,) = scratch.glob("*.whl")
    venv.create(scratch / "venv")
    scripts = scratch / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
    subprocess.run([*pip, "--python", scratch / "venv", "install", source], check=True)
    return scripts / "sfiles"


def use(program, home):
    places = {"HOME": home, "USERPROFILE": home, "SFILES_HOME": home.parent / "data"}
    environment = os.environ | {name: str(place) for name, place in places.items()}

    def sfiles(*words):
        return subprocess.check_output(
            [program, *words], env=environment, cwd=home, encoding="utf-8"
        )

    write(home / "shop" / "form.pdf", sample_form())
    write(home / "shop" / "a.txt", "a needle")
    (home / ".lmstudio").mkdir()
    sfiles("grant", "shop")
    assert "1|a needle" in sfiles("call", "search_in_files", "text=needle")
    sfiles("call", "fill_form", "path=form.pdf", "answers=1: Ада")
    sfiles("apply", "1")
    assert "Ада" in sfiles("call", "read_form", "path=form-filled.pdf")
    sfiles("connect")
    entry = json.loads((home / ".lmstudio" / "mcp.json").read_bytes())["mcpServers"]["sfiles"]
    assert Path(entry["command"]).parent == program.parent
    assert "lms dev --install" in sfiles("connect", "--plugin")
    sfiles("doctor")
    if sys.platform != "win32":
        watch_the_demo(program, environment, home)


def watch_the_demo(program, environment, home):
    ours, theirs = os.openpty()
    terminal = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen([program, "demo"], env=environment, cwd=home, **terminal) as demo:
        os.close(theirs)
        shown = b""
        while b"whole change shown" not in shown:
            shown += os.read(ours, 65536)
        demo.terminate()
        try:
            while os.read(ours, 65536):
                pass
        except OSError:  # the terminal's other end has closed
            pass
    assert demo.returncode == 0


def main(source=None):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(os.path.realpath(name))
        use(install(scratch, source), scratch / "home")
    print("The installed sfiles searches, fills a form, connects and runs its demo.")


if __name__ == "__main__":
    main(*sys.argv[1:])
