import asyncio
import json
import os
import tempfile

import pytest

from sfiles.base.refusal import Refusal
from sfiles.extras import javascript
from tests.needs import UNDER_WINE, need, posix_only
from tests.rig import write


@pytest.fixture
def deno():
    try:
        return javascript.find_deno()
    except Refusal:
        need("deno")


@pytest.fixture
async def run(deno, desk, tmp_path, monkeypatch):
    """Also sees to it that no scratch folder is left."""
    if UNDER_WINE:
        pytest.skip("Deno's V8 cannot reserve its address space under Wine")
    desk.set("tools.javascript", True)
    (scratch := tmp_path / "scratch, for now").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    yield lambda code: desk.call("run_javascript", code=code)
    assert not os.listdir(scratch)


async def test_it_is_off_until_the_user_turns_it_on(desk):
    assert "tools.javascript" in await desk.refused("run_javascript", code="1")


async def test_sums_typescript_and_scratch_files(run):
    assert await run("total = [1, 2].map((n) => { return n * 2 })\ntotal[1] * 17") == "68"
    assert await run("const a = [1, 2];\nreturn a.length") == "2"
    typed = 'const n: number = 3; await Deno.writeTextFile("a", `é${n}`);'
    assert await run(f'```ts\n{typed}\nconsole.log(Deno.readTextFileSync("a"))\n```') == "é3"


async def test_denos_own_files_stay_far_below_the_cap(deno, tmp_path):
    (folder := tmp_path / "run").mkdir()
    javascript._lay_out(folder, "1")
    await javascript._run_in(folder, deno)
    assert sum(path.stat().st_size for path in folder.rglob("*")) < javascript.SCRATCH_BYTES / 10


async def test_an_error_names_its_line_and_nothing_of_ours(run, desk):
    said = await desk.refused("run_javascript", code="console.log('so far');\nnull.x")
    assert "so far" in said and "TypeError" in said and "main.ts:2" in said
    assert "start.js" not in said and "sfiles-js" not in said


async def test_everything_but_the_scratch_folder_is_denied(run, desk, shop, monkeypatch):
    monkeypatch.setenv("PRIVATE", "hunter2")
    data, module = write(shop / "a.json", '"hunter2"'), write(shop / "a.ts", "export default 1")
    visits = []
    async with await asyncio.start_server(lambda *_: visits.append(1), "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/a.js"
        tries = [
            f'fetch("{url}")',
            f'import("{url}")',
            f'Deno.readTextFile("{data.as_posix()}")',
            f'Deno.writeTextFile("{data.as_posix()}", "")',
            f'Deno.symlink("{data.as_posix()}", "link")',
            f'import("{module.as_uri()}")',
            f'Deno.dlopen("{module.as_posix()}", {{}})',
            'Deno.writeTextFile("../start.js", "")',
            'Deno.env.get("PRIVATE")',
            "Deno.hostname()",
            f"new Deno.Command({json.dumps(javascript.find_deno().program)}).output()",
        ]
        code = "".join(
            f"try {{ await {t} }} catch (e) {{ console.log(e.message) }}\n" for t in tries
        )
        lines = (await run(code)).splitlines()
    denials = [line for line in lines if "equires" in line or "--no-remote" in line]
    assert len(denials) == len(tries) and not visits and data.read_bytes() == b'"hunter2"'
    # Deno lets a first module import any file, whatever its rights.
    static = f'import a from "{data.as_uri()}" with {{type: "json"}}; console.log(a)'
    assert "Requires read access" in await desk.refused("run_javascript", code=static)


@pytest.mark.parametrize(
    ("limit", "value", "code", "said"),
    [
        ("SECONDS", 0.3, "for (;;);", "ran for more than 0.3 seconds"),
        ("MEMORY", 15e7, "a = new Uint8Array(2e8).fill(1); for (;;);", "150 MB of memory"),
        ("OUTPUT_BYTES", 50_000, "for (;;) console.log('x'.repeat(999))", "printed more than"),
        ("SCRATCH_BYTES", 5e6, "Deno.createSync('a').truncateSync(6e6); for (;;);", "wrote more"),
    ],
)
async def test_each_cap_stops_the_code(run, desk, monkeypatch, limit, value, code, said):
    monkeypatch.setattr(javascript, limit, value)
    reply = await desk.refused("run_javascript", code=code)
    assert said in reply and len(reply) <= 8000


@posix_only
def test_lm_studios_deno_comes_before_the_one_on_the_path(home, monkeypatch):
    monkeypatch.setenv("PATH", str(home / "bin"))
    for folder, origin in [("bin", "PATH"), (".lmstudio/.internal/utils", "LM Studio")]:
        write(home / folder / "deno", "").chmod(0o755)
        assert origin in javascript.find_deno().origin
