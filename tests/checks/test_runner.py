import asyncio
import os
import subprocess
import sys
import threading
from dataclasses import replace

import psutil
import pytest

from sfiles.base.refusal import Refusal
from sfiles.base.store import Store
from sfiles.checks import runlog
from sfiles.checks import runner as runner_module
from sfiles.checks.commands import Command
from sfiles.checks.output import MOST_LINES
from tests.checks import projects
from tests.checks.projects import FAILING, FORKING, FORKS, PASSING, SLOW, survivors, write
from tests.needs import need, posix_only


@pytest.fixture(params=["pytest", "npm", "make"])
def check(request, shop, commands):
    """Builds a real project of each kind, and returns its check."""

    def check(program):
        getattr(projects, f"{request.param}_project")(shop, program)
        (command,) = commands().values()
        return command

    return check


@pytest.fixture
def python(shop):
    return lambda program: Command("test", shop, (sys.executable, "-c", program), "python")


async def test_passing(check, finish, runner):
    run = await finish(check(PASSING))
    assert (run.outcome, run.status) == ("passed", 0)
    assert "all is well" in run.digest(1000)
    assert runner.is_fresh(run)


async def test_failing(check, finish):
    run = await finish(check(FAILING))
    assert f"in ~/code/shop failed (exit status {run.status}) after" in run.summary()
    assert "the total is 7, not 8" in run.digest(400)
    assert "\x1b" not in run.digest(5000)


async def test_not_utf8(python, finish):
    assert "Größe: café €5" in (await finish(python(projects.NOT_UTF8))).digest(3000)


@pytest.mark.parametrize("check", ["pytest", "make"], indirect=True)
async def test_flooding(check, finish):
    run = await finish(check(projects.flooding(25_000)))
    assert len(run.output) <= MOST_LINES * 1.05
    assert run.output.dropped + len(run.output) > 25_000
    assert "the first thing went wrong" in run.digest(1000)
    assert "the last thing went wrong" in run.digest(1000)


async def test_slow_and_forking(check, runner, shop, until_started):
    run = await runner.start(check(FORKING))
    await until_started(run)
    assert not await runner.wait(run, 0)
    assert (runner.active(shop), len(survivors(shop))) == (run, 3)
    await runner.stop(run)
    assert (run.outcome, runner.active(shop), survivors(shop)) == ("stopped", None, [])


async def test_pytest_is_in_colour(shop, commands, finish):
    projects.pytest_project(shop)
    output = (await finish(commands()["pytest"])).output
    assert "\x1b[32m" in output.line(len(output) - 1)


async def test_a_time_out_ends_the_run(new_runner, python):
    runner = new_runner(run_minutes=0.002)
    run = await runner.start(python(SLOW))
    assert await runner.wait(run, 60)
    assert (run.outcome, run.status) == ("timed out", None)


async def test_what_a_finished_run_left_behind_is_ended(python, finish, shop):
    assert (await finish(python(FORKS))).outcome == "passed"
    assert survivors(shop) == []


async def test_closing_ends_even_what_ignores_the_request(python, runner, shop, until_started):
    deaf = "import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN)\n"
    await until_started(await runner.start(python(deaf + FORKING)))
    await runner.close()
    assert survivors(shop) == []
    with pytest.raises(Refusal, match="closing"):
        await runner.start(python(PASSING))


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS cannot adopt orphans")
async def test_a_daemon_without_the_environment_is_ended(python, finish, shop):
    await finish(python("import os; del os.environ['SFILES_RUN']\n" + FORKS))
    assert survivors(shop) == []


@posix_only
async def test_a_run_that_kills_its_keeper_is_still_ended(python, finish, shop):
    run = await finish(python(f"{FORKS}os.kill(os.getppid(), 9)\n{SLOW}"))
    assert (run.outcome, survivors(shop)) == ("failed", [])


APP = """
import asyncio, sys, time
from sfiles.base.events import Events
from sfiles.base.locations import DataFolder
from sfiles.base.records import dump, load
from sfiles.base.settings import Settings
from sfiles.base.store import Store
from sfiles.checks.runner import Command, Path, Runner

async def main():
    data = DataFolder.find()
    runner = Runner(data, Store(data / "state.db"), Events(), Settings, time.time)
    argv = (sys.executable, "-c", sys.argv[2])
    run = await runner.start(Command("test", Path(sys.argv[1]), argv, ""))
    while "started" not in run.digest(99) and not await runner.wait(run, 0.02):
        pass
    print(__import__("os").getpid(), flush=True)
    await runner.wait(run, 60)

asyncio.run(main())
"""


async def test_killing_sfiles_ends_the_tree_and_the_run_shows_as_cut_off(shop, runner):
    with subprocess.Popen(
        [sys.executable, "-c", APP, shop, FORKING], stdout=subprocess.PIPE
    ) as app:
        process = psutil.Process(int(app.stdout.readline()))
        family = list(map(psutil.Process, survivors(shop)))
        process.kill()
    psutil.wait_procs(family, 20)
    assert (len(family), survivors(shop)) == (3, [])
    (run,) = runner.runs()
    assert run.summary() == "test in ~/code/shop was cut off"
    assert (await runner.output_of(run)).plain(0) == "started"
    assert runner.active(shop) is None


async def test_one_run_at_a_time_for_a_project(python, runner, home):
    starts = [runner.start(python(SLOW)) for _ in range(2)]
    first, second = await asyncio.gather(*starts, return_exceptions=True)
    assert "still running" in second.reason
    elsewhere = await runner.start(replace(python(PASSING), folder=home))
    assert runner.runs() == [elsewhere, first]


async def test_no_input_and_nothing_of_sfiles(python, finish):
    program = "import os, sys; print(repr(sys.stdin.read()), *sorted(os.environ), sep='\\n')"
    lines = (await finish(python(program))).digest(12_000).splitlines()
    assert lines[0] == "''"
    assert [name for name in lines if name.startswith("SFILES_")] == ["SFILES_CHILD", "SFILES_RUN"]


async def test_a_missing_program_is_a_failure(shop, finish):
    run = await finish(Command("test", shop, (str(shop / "gone"),), "gone"))
    assert (run.status, "could not start" in run.digest(200)) == (127, True)


async def test_the_start_and_end_are_announced(python, runner, events, finish):
    heard, ended = [], []
    events.subscribe(lambda event: event.text and heard.append(event.text))
    runner.on_end.append(lambda run: ended.append(run.digest(99)))
    run = await finish(python(PASSING))
    assert (heard, ended) == (["test in ~/code/shop is running", run.summary()], ["all is well"])


async def test_runs_survive_a_restart(python, runner, new_runner, shop):
    run = await runner.start(python(FAILING), "asked by the model")
    await runner.wait(run, 60)
    later = new_runner()
    (past,) = later.last(shop)
    assert (past.id, past.note, past.summary()) == (run.id, run.note, run.summary())
    assert past.digest(500) == run.digest(500)
    assert (await later.output_of(past)).line(0) == run.output.line(0)
    assert later.is_fresh(past)
    write(shop, {"src/new.py": ""})
    assert not later.is_fresh(past)


async def test_what_git_ignores_does_not_make_a_result_stale(python, finish, runner, shop):
    subprocess.run([need("git"), "init", "-q"], cwd=shop, check=True)
    write(shop, {".gitignore": "made/\n", "build/tool.py": ""})
    run = await finish(python("import os; os.mkdir('made'); open('made/a', 'w')"))
    assert runner.is_fresh(run)
    write(shop, {"build/tool.py": "changed"})
    assert not runner.is_fresh(run)


async def test_logs_and_records_are_bounded(python, finish, new_runner, data, monkeypatch):
    monkeypatch.setattr(runlog, "PART_BYTES", 10_000)
    monkeypatch.setattr(runner_module, "RECENT_RUNS", 1)
    lint = await finish(replace(python(PASSING), name="lint"))
    await finish(python(PASSING))
    flood = await finish(python(projects.flooding(30_000)))
    logs = list((data / "runs").iterdir())
    assert {log.name for log in logs} == {"3.log", "3.earlier.log"}
    assert sum(map(os.path.getsize, logs)) < 160_000
    later = new_runner()
    assert [run.id for run in later.runs()] == [flood.id, lint.id]
    output = await later.output_of(later.runs()[0])
    assert output.dropped + len(output) == flood.lines


async def test_a_log_that_cannot_be_written_does_not_cost_the_run(python, finish, data):
    (data / "runs").write_bytes(b"")
    assert (await finish(python(PASSING))).digest(99) == "all is well"


async def test_nothing_is_written_to_the_database_on_the_event_loop(desk, python, monkeypatch):
    writers, transaction = [], Store.transaction

    def watched(store):
        writers.append(threading.current_thread())
        return transaction(store)

    monkeypatch.setattr(Store, "transaction", watched)
    assert await desk.ctx.runner.wait(await desk.ctx.runner.start(python(PASSING)), 60)
    assert writers and threading.current_thread() not in writers
    assert "all is well" in await desk.call("list_folder")
