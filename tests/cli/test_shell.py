"""The real command, with no app running."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.checks.projects import pytest_project
from tests.needs import posix_only
from tests.rig import SFILES, sfiles, write


def test_a_whole_round_on_the_stored_state(home):
    file = write(home / "my shop" / "größe.txt", "old\n")
    assert sfiles("grant", ".", cwd=file.parent).returncode == 0
    proposed = sfiles(
        "call", "propose_edit", "path=größe.txt", "old_text=old", "new_text=a=\x1b[2J"
    )
    assert "Proposal #1" in proposed.stdout
    assert "+a=␛[2J" in sfiles("pending").stdout
    status = json.loads(sfiles("status", "--json").stdout)
    assert not status["running"] and status["folders"][0]["path"] == str(file.parent)
    assert status["waiting"][0].items() >= {"number": 1, "kind": "edit", "path": str(file)}.items()
    partly = sfiles("apply", "#1", "and", "2")
    assert (partly.returncode, partly.stderr) == (1, "There is no #2.\n")
    assert file.read_bytes() == b"a=\x1b[2J\n"
    assert "backup:" in sfiles("history").stdout
    assert sfiles("undo").returncode == 0 and file.read_bytes() == b"old\n"
    assert sfiles("revoke", file.parent).returncode == 0
    assert sfiles("call", "read_file", f"path={file}").returncode == 1


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("--help", 0),
        ("--version", 0),
        ("apply", 1),
        ("apply all except 7", 1),
        ("grant ~", 1),
        ("grant nowhere", 1),
        ("call nothing", 1),
        ("", 1),
        ("grant", 2),
        ("stauts", 2),
        ("serve --port x", 2),
        ("call read_file path", 2),
    ],
)
def test_exit_status(words, status):
    done = sfiles(*words.split())
    assert done.returncode == status and (done.stderr if status else done.stdout)


def test_commands_at_the_same_time_take_turns(gate, shop):
    with ThreadPoolExecutor(4) as pool:
        calls = pool.map(
            lambda n: sfiles("call", "propose_new_file", f"path={n}", "content=x"), range(4)
        )
        said = sorted(done.stdout or done.stderr for done in calls)
    assert [text.split()[1] for text in said] == ["#1", "#2", "#3", "#4"], said


def test_an_approved_run_is_seen_through(gate, shop):
    pytest_project(shop)
    sfiles("call", "run_script", "name=pytest")
    assert "passed" in sfiles("apply", "1").stdout


@posix_only
@pytest.mark.parametrize("answer", ["y", "", "n"])
def test_at_a_terminal_an_inferred_target_is_named_first(gate, shop, answer):
    sfiles("call", "propose_new_file", "path=a.txt", "content=x")
    ours, theirs = os.openpty()
    with subprocess.Popen(
        [*SFILES, "apply"], stdin=theirs, stdout=theirs, stderr=theirs
    ) as process:
        shown = b""
        while b"[y/N]" not in shown:
            shown += os.read(ours, 1000)
        assert b"#1 new ~/code/shop/a.txt" in shown
        sfiles("call", "propose_new_file", "path=late.txt", "content=x")
        os.write(ours, f"{answer}\n".encode())
    os.close(ours), os.close(theirs)
    assert (process.returncode, os.listdir(shop)) == ((0, ["a.txt"]) if answer == "y" else (1, []))


def test_doctor_names_each_fault_and_its_mend(data, shop, home):
    write(data / "config.toml", "prot = 1")
    faults = sfiles("doctor")
    assert faults.returncode == 1
    assert all(mend in faults.stdout for mend in ("mean port?", "sfiles grant", "sfiles connect"))
    write(data / "config.toml", "port = 0")
    (home / ".lmstudio").mkdir()
    sfiles("grant", shop), sfiles("connect")
    assert (mended := sfiles("doctor")).returncode == 0, mended.stdout


def test_doctor_talks_to_a_running_app(served):
    assert f"ok     Server: answering at {served.url}" in sfiles("doctor").stdout


@pytest.mark.parametrize(("flag", "status"), [("--help", 0), ("-h", 0), ("--dry-run", 2)])
def test_a_flag_after_a_number_is_no_filler(gate, shop, flag, status):
    sfiles("call", "propose_new_file", "path=a.txt", "content=x")
    assert sfiles("apply", "1", flag).returncode == status
    assert not (shop / "a.txt").exists()
