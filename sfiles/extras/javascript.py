"""Runs the model's JavaScript or TypeScript in Deno, with no right but a scratch folder."""

import asyncio
import os
import re
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sfiles.base.display import show_size
from sfiles.base.locations import lmstudio_home, real
from sfiles.base.processes import find_program
from sfiles.base.refusal import Refusal
from sfiles.checks.child import Child

SECONDS = 10.0
MEMORY = 512_000_000
SCRATCH_BYTES = 50_000_000
SCRATCH_FILES = 1000
OUTPUT_BYTES = 1_000_000
_WATCH_SECONDS = 0.05
_FLAGS = (
    *("--no-prompt", "--no-config", "--no-lock", "--no-remote", "--no-npm"),
    *("--deny-net", "--deny-env", "--deny-sys", "--deny-run", "--deny-ffi"),
    *("--allow-read=.", "--allow-write=."),
)
# Deno reads whatever its first module imports, JSON too, without asking for the right to. It does
# ask for all that lies behind an import whose name is only known at run time, as here.
# Plain JavaScript that prints nothing is evaluated instead, so that `2 + 2` has an answer.
_STARTER = """
const file = new URL("scratch/main.ts", import.meta.url);
const source = Deno.readTextFileSync(file);
const compiles = (text) => { try { return new Function(text); } catch { return null; } };
const body = source.includes("console.") ? null : compiles(source);
const endsInReturn = /\\breturn\\b[^}]*$/.test(source);
try {
  if (body) {
    const value = await (endsInReturn ? body() : (0, eval)(source));
    if (value !== undefined) console.log(value);
  } else {
    await import(file.href);
  }
} catch (error) {
  console.error(error?.stack ?? error);
  Deno.exit(1);
}
"""


@dataclass(frozen=True)
class Deno:
    program: str
    origin: str


@dataclass(frozen=True)
class Result:
    output: str
    fault: str  # empty if the code ran to its end


def find_deno() -> Deno:
    if bundled := find_program("deno", [lmstudio_home() / ".internal" / "utils"]):
        return Deno(bundled, "the one that LM Studio bundles")
    if on_path := find_program("deno"):
        return Deno(on_path, "the one on the PATH")
    with suppress(ImportError, FileNotFoundError):
        from deno import find_deno_bin

        return Deno(find_deno_bin(), "the one from the deno package")
    raise Refusal(
        "Deno is not installed.",
        "The user can get it from deno.com, or install sfiles with its extra: sfiles[javascript]",
    )


async def run(code: str) -> Result:
    deno = await asyncio.to_thread(find_deno)
    temporary = tempfile.TemporaryDirectory(prefix="sfiles-js-", ignore_cleanup_errors=True)
    try:
        folder = real(temporary.name)
        await asyncio.to_thread(_lay_out, folder, code)
        result = await _run_in(folder, deno)
    finally:
        await asyncio.to_thread(temporary.cleanup)
    return Result(_without_own_frames(result.output, folder), result.fault)


def _lay_out(folder: Path, code: str) -> None:
    (folder / "scratch").mkdir()
    (folder / "scratch" / "main.ts").write_bytes(code.encode("utf-8", "replace"))
    (folder / "start.js").write_bytes(_STARTER.encode("utf-8"))


async def _run_in(folder: Path, deno: Deno) -> Result:
    argv = (deno.program, "run", *_FLAGS, str(folder / "start.js"))
    child, output = await Child.spawn(argv, folder / "scratch", _environment(folder)), bytearray()
    reading = asyncio.create_task(_read(child, output))
    try:
        async with asyncio.timeout(SECONDS):
            while not (excess := await asyncio.to_thread(_excess, child, folder)):
                if reading.done():
                    break
                await asyncio.wait([reading], timeout=_WATCH_SECONDS)
    except TimeoutError:
        excess = f"ran for more than {SECONDS:g} seconds"
    finally:
        reading.cancel()
        status = await child.end()
        child.close()
    if len(output) > OUTPUT_BYTES:
        excess = f"printed more than {show_size(OUTPUT_BYTES)}"
    failure = "The code failed." if status else ""
    fault = f"The code was stopped: it {excess}." if excess else failure
    return Result(output.decode("utf-8", "replace"), fault)


def _environment(folder: Path) -> dict[str, str]:
    """Nothing of the user's, as several of Deno's own variables widen its rights."""
    needed = {"SYSTEMROOT": os.environ.get("SYSTEMROOT", "")} if sys.platform == "win32" else {}
    return needed | {
        "DENO_DIR": str(folder / "cache"),
        # Else it links itself into that folder as `node`, which on Windows counts as 98 MB written.
        "DENO_DISABLE_NODE_SHIM": "1",
        "DENO_NO_PACKAGE_JSON": "1",
        "DENO_NO_UPDATE_CHECK": "1",
        "NO_COLOR": "1",
    }


async def _read(child: Child, output: bytearray) -> None:
    while len(output) <= OUTPUT_BYTES and (piece := await child.read()):
        output += piece


def _excess(child: Child, folder: Path) -> str:
    """Measured from outside, as V8's own limit leaves out typed arrays and workers."""
    if child.memory() > MEMORY:
        return f"used more than {show_size(MEMORY)} of memory"
    size = 0
    with suppress(OSError):  # A file may go while it is being measured.
        for count, path in enumerate(folder.rglob("*")):
            size += path.lstat().st_size
            if size > SCRATCH_BYTES or count > SCRATCH_FILES:
                return f"wrote more than {show_size(SCRATCH_BYTES)} or {SCRATCH_FILES:,} files"
    return ""


def _without_own_frames(output: str, folder: Path) -> str:
    """Leaves only the lines of a stack trace that are in the model's code."""
    output = re.sub(rf"file://\S*/{folder.name}/scratch/", "", output)
    output = re.sub(r"(?m)^ +at (?!.*main\.ts).*(?:ext:|start\.js|<anonymous>).*\n?", "", output)
    return re.sub(r", run again with the --allow-\w+ flag", ", which is never given", output)
