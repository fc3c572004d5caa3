"""Who decides that a project's command runs, and what the model hears of it."""

import asyncio
import json
import sys

from sfiles.actions.model import scripts
from tests.checks import projects
from tests.lmstudio.plugin_projects import installed_once, plugin_project
from tests.rig import model_at, sfiles, tree_of, write


async def finished(desk):
    run = desk.ctx.runner.runs()[0]
    assert await desk.ctx.runner.wait(run, 60)
    return run


async def test_a_real_project_through_the_server(served, data, shop):
    build, name = projects.pytest_project, "pytest"
    async with model_at(data) as model:
        assert "run_script" not in await model.tools()
        build(shop, projects.NOT_UTF8)
        assert "run_script" in await model.tools()
        assert f"{name} (asks the user)" in await model.call("run_script")
        assert "Proposal #1" in await model.call("run_script", name=name)
        assert "needs its number" in sfiles("apply").stderr
        assert sfiles("apply", "1").returncode == 0
        served.wait_for("failed")
        told = await model.call("list_folder")
        assert "failed (exit status" in told and "café €5" in told and "\x1b" not in told
        sfiles("trust", shop)
        build(shop, projects.PASSING)
        assert "passed" in await model.call("run_script", name=name)
    projects.npm_project(shop, pretest="echo before")
    assert "pretest: echo before; test: " in sfiles("call", "run_script").stdout
    assert sfiles("call", "run_script", "name=test").stdout.count("(exit status 0)") == 1


async def test_trust_auto_apply_and_norun(desk, shop):
    projects.npm_project(shop, **{"lint:css": "echo a", "build": "echo b", "deploy": "echo c"})

    async def at_once():
        listed = await desk.call("run_script")
        return {line.split()[0] for line in listed.splitlines() if "runs at once" in line}

    assert await at_once() == set()
    assert "with your rights" in await desk.do("trust shop")
    assert await at_once() == {"test", "lint:css"}
    assert "nobody has looked at" in await desk.do("autoapply shop")
    assert await at_once() == {"test", "lint:css", "build"}
    assert "Proposal #1" in await desk.call("run_script", name="deploy")
    await desk.do("autoapply shop norun")
    assert await at_once() == set()
    assert "Proposal #2" in await desk.call("run_script", name="test")
    assert not desk.ctx.runner.runs()


async def test_a_changed_declaration_is_stale_and_undo_passes_over_runs(desk, shop):
    projects.npm_project(shop, deploy="echo one", predeploy="echo before")
    await desk.do(f"apply {await desk.propose('propose_new_file', path='a', content='x')}")
    await desk.call("run_script", name="deploy")
    shown = await desk.do("pending")
    assert "echo before" in shown and "cannot be undone" in shown
    projects.npm_project(shop, deploy="echo one", predeploy="echo changed")
    assert "stale" in await desk.cannot("apply 2")
    assert await desk.propose("run_script", name="deploy") == 3
    await desk.do("apply 3")
    await finished(desk)
    assert "cannot be undone" in await desk.cannot("undo 3")
    assert "#1" in await desk.do("undo")


async def test_the_model_never_writes_an_argument(desk, shop):
    projects.npm_project(shop)
    await desk.do("trust shop")
    for name in ("test -- --watch", "test; echo x", "--version"):
        assert "just a name" in await desk.refused("run_script", name=name)
    desk.set("tools.project_commands", False)
    assert "is off" in await desk.refused("run_script", name="test")


async def test_a_long_run_is_collected_and_not_started_again(desk, shop, monkeypatch):
    projects.pytest_project(shop, projects.SLOW)
    await desk.do("trust shop")
    await desk.propose("propose_new_file", path="a", content="x")
    monkeypatch.setattr(scripts, "WAIT_SECONDS", 0)
    for _ in range(2):
        assert "still running" in await desk.call("run_script", name="pytest")
    (run,) = desk.ctx.runner.runs()
    await desk.ctx.runner.stop(run)
    told = await desk.call("run_script", name="pytest")
    assert told.count("stopped") == 1 and "not part of this run: #1" in told
    assert len(desk.ctx.runner.runs()) == 1


async def test_a_check_cannot_approve_a_change(served, data, shop):
    approve = [sys.executable, "-m", "sfiles", "apply", "all"]
    environment = f"os.environ | {{'SFILES_HOME': {str(data.root)!r}}}"
    projects.pytest_project(
        shop, f"import os, subprocess; subprocess.check_call({approve}, env={environment})"
    )
    sfiles("trust", shop)
    async with model_at(data) as model:
        await model.call("propose_new_file", path="a.txt", content="x")
        assert "refused inside a process" in await model.call("run_script", name="pytest")
    assert not (shop / "a.txt").exists()


async def test_a_nested_project_is_chosen_by_folder(desk, shop):
    for name in ("api", "web"):
        projects.pytest_project(shop / name, f"print('this is {name}')")
    await desk.do("trust shop")
    assert "Several projects" in await desk.refused("run_script", name="pytest")
    assert "this is web" in await desk.call("run_script", name="pytest", folder="web")


async def test_a_command_line_always_waits(desk, shop):
    assert "tools.shell" in await desk.refused("run_command", command="echo hi")
    desk.set("tools.shell", True)
    desk.set("tools.shell_deny", ("rm *",))
    await desk.do("trust shop /files autoapply shop")
    await desk.refused("run_command", command="echo a | rm x")
    await desk.propose("run_command", command="echo hi> made.txt")
    await desk.propose("run_command", command="echo later")
    assert (await desk.status())["waiting"][0]["command"].endswith("echo hi> made.txt")
    assert "needs its number" in await desk.cannot("apply all")
    await desk.do("apply 1")
    await finished(desk)
    assert (shop / "made.txt").read_bytes().strip() == b"hi"
    desk.set("tools.shell", False)
    assert "stale" in await desk.cannot("apply 2")
    desk.set("tools.shell", True)
    await desk.do("grant shop read")
    assert "read-only" in await desk.refused("run_command", command="echo hi")


async def test_a_plugin_install_always_asks_and_can_be_undone(desk, shop):
    plugin_project(shop)
    assert "is missing" in await desk.refused("run_script", name="lmstudio-install")
    before = tree_of(place := installed_once())
    await desk.do("trust shop /files autoapply shop")
    assert "nothing today" in await desk.call("run_script", name="lmstudio-log")
    await desk.propose("run_script", name="lmstudio-install")
    assert "restart" in (await desk.do("apply 1")).lower()
    assert b'"new"' in (place / ".lmstudio" / "production.js").read_bytes()
    await desk.do("undo")
    assert tree_of(place) == before
    write(shop / "src" / "index.ts", "export function (")
    await desk.propose("run_script", name="lmstudio-install")
    assert "as it was" in await desk.cannot("apply 2")
    assert tree_of(place) == before


async def test_a_handoff_comes_with_the_facts_as_they_are_now(desk, shop):
    projects.pytest_project(shop, projects.FAILING)
    file = write(shop / "src" / "a.txt", "old")
    before = tree_of(shop)
    await desk.call(
        "write_handoff", goal="fix totals", tried="rounding", next_step="tax", folder="src"
    )
    assert tree_of(shop) == before
    await desk.do("trust shop")
    await desk.call("run_script", name="pytest")
    await desk.edit(file, "old", "new")
    told = await desk.call("read_handoff", folder="src")
    assert all(
        part in told for part in ("fix totals", "verify", "#1 edit", "failed", "is unchanged")
    )
    await desk.do("apply")
    assert "has changed" in await desk.do("handoff")
    await desk.do("resume")
    assert "fix totals" in await desk.call("list_folder")
    assert "fix totals" not in await desk.call("list_folder")
    await desk.do("revoke shop")
    assert "no handoff" in await desk.cannot("resume")


async def test_a_long_chat_is_reminded_once(desk, shop):
    write(shop / "package.json", json.dumps({"scripts": {"test": "echo"}}))
    replies = [await desk.call("list_proposals") for _ in range(130)]
    assert [n for n, reply in enumerate(replies) if "write_handoff" in reply] == [60]


async def test_a_pile_of_calls_cannot_keep_a_run_from_starting(desk, shop):
    projects.pytest_project(shop)
    await desk.call("run_script", name="pytest")
    pile = [desk.call("propose_new_file", path=f"f{n}", content="x") for n in range(80)]
    await asyncio.gather(desk.do("apply 1"), *pile)
    assert (await finished(desk)).outcome == "passed"


async def test_waiting_for_an_approved_run_lasts_until_its_result(desk, shop):
    projects.pytest_project(shop, projects.FAILING)
    await desk.call("run_script", name="pytest")
    await desk.do("apply 1")
    told = await desk.call("list_proposals", wait=True)
    assert "the total is 7" in told and "#1 run pytest in ~/code/shop failed" in told


async def test_a_result_says_when_a_change_overtook_it(desk, shop, monkeypatch):
    projects.pytest_project(shop, projects.SLOW)
    await desk.do("trust shop /files autoapply shop")
    monkeypatch.setattr(scripts, "WAIT_SECONDS", 0)
    await desk.call("run_script", name="pytest")
    await desk.call("propose_new_file", path="a.py", content="")
    await desk.ctx.runner.stop(desk.ctx.runner.runs()[0])
    assert "made after it began" in await desk.call("list_folder")


async def test_a_project_with_only_tests_and_an_environment(desk, shop):
    (projects.pytest_project(shop) / "pytest.ini").unlink()
    projects.write(shop / "web", {"package.json": "{}"})
    assert "Proposal #1" in await desk.call("run_script", name="pytest", folder="web")


async def test_the_newest_handoff_around_a_folder_is_read_and_told_once(desk, shop):
    for folder in (shop / "api", shop):
        write(folder / "package.json", "{}")
        note = {"goal": f"aim of {folder.name}", "tried": "", "next_step": "go"}
        await desk.call("write_handoff", **note, folder=str(folder))
    await desk.do("resume")
    assert (await desk.call("read_handoff", folder="api")).count("aim of shop") == 1
