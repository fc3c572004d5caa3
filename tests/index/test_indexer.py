import os
import shutil
import subprocess
import sys
import threading

import psutil
import pytest

from sfiles.index import indexer, supervisor, walk
from sfiles.index.indexer import Indexer
from sfiles.index.storage import Storage
from sfiles.index.visibility import Visibility


@pytest.fixture
def run_pass(names, monkeypatch):
    """Runs a pass in this process, told to leave after some folders. Returns those listed."""
    monkeypatch.setattr(walk, "SETTLING_SECONDS", -1)
    monkeypatch.setattr(indexer, "_REPORT_SECONDS", 1e9)
    scandir = os.scandir

    def run(leave_after=None):
        listed, leave = [], threading.Event()

        def noting(folder):
            listed.append(os.path.basename(os.fsdecode(folder[:-1])))
            if len(listed) == leave_after:
                leave.set()
            if listed[-1] == "locked":
                raise PermissionError
            return scandir(folder)

        scope = Visibility(names.gate, names.settings).scope
        with monkeypatch.context() as patch:
            patch.setattr(os, "scandir", noting)
            Indexer(Storage(str(names.data / "names")), scope).run(leave)
        return listed

    return run


def test_it_resumes_and_then_lists_only_what_changed(names, run_pass, home):
    names.make("a/one.txt", "b/two.txt", "b/é/three.txt")
    first = run_pass(leave_after=3)
    assert first[0] == "shop"
    assert names.index.progress().state == "off"
    assert sorted(first + run_pass()) == ["a", "b", "code", "home", "shop", "é"]
    assert run_pass() == []
    (home / "b/two.txt").rename(home / "b/four.txt")
    os.utime(home / "b", (1, 1))
    assert set(run_pass()) == {"b"}
    assert sorted(names.find("*.txt")) == ["a/one.txt", "b/four.txt", "b/é/three.txt"]
    assert b"two.txt" not in names.stored()
    assert names.index.progress().names == 8


def test_an_unreadable_folder_is_passed_over_and_tried_again(names, run_pass):
    names.make("locked/needle.txt", "open/needle.txt")
    run_pass()
    assert names.find("needle") == ["open/needle.txt"]
    assert run_pass() == ["locked"]


def test_a_disk_that_comes_back_is_indexed(names, run_pass, home):
    names.set(index_folders=("~/disk",))
    run_pass()
    names.make("disk/needle.txt")
    run_pass()
    assert names.find("needle") == ["disk/needle.txt"]


def test_reports_become_progress(names, monkeypatch):
    names.make("a/b/needle.txt")
    eager = "from sfiles.index import indexer; indexer._REPORT_SECONDS = -1; indexer.main()"
    monkeypatch.setattr(supervisor, "python_module", lambda _: [sys.executable, "-c", eager])
    seen = []
    names._events.subscribe(lambda _: seen.append(names.index.progress()))
    names.build()
    last = [progress for progress in seen if progress.current][-1]
    assert (last.state, last.names, last.current) == ("building", 5, names.home / "a/b")
    assert last.rate > 0


def test_only_the_first_start_is_announced(names):
    names.build()
    names.reopen()
    names.build()
    (notice,) = [event.text for event in names.heard if event.topic == "notice"]
    assert "home folder" in notice
    assert "folders = []" in notice


def test_pause_and_reindex(names):
    names.build("a/needle.txt")
    names.index.pause(True)
    names.index.reindex()
    progress = names.index.progress()
    assert (progress.state, progress.paused, progress.names, progress.total) == (
        "building",
        True,
        0,
        4,
    )
    names.make("a/needle2.txt")
    names.index.pause(False)
    names.ready()
    assert names.find("needle") == ["a/needle.txt", "a/needle2.txt"]


@pytest.mark.parametrize("harm", ["deleted", "flipped", "emptied", "a file"])
def test_a_harmed_index_is_rebuilt(names, data, harm):
    names.build("a/needle.txt")
    (part,) = (data / "names").glob("*.part")
    if harm in ("deleted", "a file"):
        shutil.rmtree(data / "names")
    if harm == "a file":
        (data / "names").touch()
    elif harm != "deleted":
        part.write_bytes(part.read_bytes().replace(b"needle", b"noodle") * (harm == "flipped"))
    assert names.index.find("needle").building
    names.ready()
    assert names.find("needle") == ["a/needle.txt"]


def test_an_indexer_that_keeps_failing_is_retried_then_reported(names, monkeypatch):
    failing = [sys.executable, "-c", "raise SystemExit('No space left on device')"]
    monkeypatch.setattr(supervisor, "python_module", lambda _: failing)
    monkeypatch.setattr(supervisor, "_RETRY_SECONDS", (0,))
    names.index.start()
    names.wait_until(lambda: any("No space left" in event.text for event in names.heard))
    assert names.index.progress().state == "off"


STUCK_APP = """
import sys
from sfiles.index import supervisor
from sfiles.index.scope import Scope
from sfiles.index.storage import Storage

supervisor.python_module = lambda _: [sys.executable, "-c", '''
import os, threading
from sfiles.index import indexer
indexer.LEAVING_SECONDS = 0
indexer.Indexer.run = lambda *_: (print(os.getpid(), flush=True), threading.Event().wait())
indexer.main()
''']
child = supervisor.start_indexer(Storage(sys.argv[1]), Scope([], b"/", [], []))
print(int(child.stdout.readline()), flush=True)
input()
"""


def test_even_a_stuck_indexer_has_low_priority_and_ends_with_a_killed_app(data):
    command = [sys.executable, "-c", STUCK_APP, str(data / "names")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as app:
        child = psutil.Process(int(app.stdout.readline()))
        priority = child.nice()
        app.kill()
    if sys.platform == "win32":
        assert priority == psutil.BELOW_NORMAL_PRIORITY_CLASS
    else:
        assert priority >= 10
    for _ in range(300):
        try:
            if child.status() == psutil.STATUS_ZOMBIE or not psutil.wait_procs([child], 0.1)[1]:
                return
        except psutil.NoSuchProcess:
            return
    child.kill()
    pytest.fail("the indexer outlived the app")
