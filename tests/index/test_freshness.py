import os
import shutil
import threading
import time

import pytest

from sfiles.access.rules import Rule
from sfiles.index import sweeper


def test_it_answers_without_ever_starting(names, data):
    names.make("code/shop/src/cart.py", "elsewhere/cart.txt")
    assert names.find("cart") == ["code/shop/src/cart.py"]
    assert names.index.progress().state == "off"
    assert not (data / "names").exists()


def test_a_stored_index_serves_a_later_process(names):
    names.build("a/cart.txt")
    names.reopen()
    names.make("code/shop/cart.py")
    assert names.find("cart") == ["code/shop/cart.py", "a/cart.txt"]
    progress = names.index.progress()
    assert (progress.state, progress.names, progress.folders) == ("ready", 4, 4)
    names.index.reindex()
    assert (names.index.progress().names, names.find("cart")) == (0, ["code/shop/cart.py"])


def test_what_sfiles_made_is_found_at_once(names, shop):
    assert names.find("made") == []
    made = ["code/shop/new/deep/made.txt", "code/shop/.github/made.yaml"]
    names.make(*made)
    names.index.touched(names.home / name for name in made)
    assert names.find("made") == made


def test_other_changes_are_found_within_five_seconds(names, shop, monkeypatch):
    names.build("code/shop/old/cart.py")
    assert names.find("cart") == ["code/shop/old/cart.py"]
    (shop / "old").rename(shop / "new")
    monotonic = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + 5)
    assert names.find("cart") == ["code/shop/new/cart.py"]


def test_a_deleted_file_is_never_returned(names, home, shop):
    names.build("a/cart.txt", "b/cart.txt", "code/shop/cart.py")
    assert len(names.find("cart")) == 3
    os.remove(home / "a/cart.txt")
    os.remove(shop / "cart.py")
    shutil.rmtree(home / "b")
    assert names.find("cart") == names.find("cart*") == []


def test_a_new_grant_is_searchable_during_the_first_build(names, gate, home):
    names.make("a/cart.txt")
    names.index.pause(True)
    names.index.start()
    assert names.find("cart") == []
    gate.rules.put(Rule(home / "a"))
    found = names.index.find("cart")
    assert (found.building, [hit.granted for hit in found.hits]) == (True, [True])


@pytest.fixture
def hold(monkeypatch):
    """Stops whoever lists a folder called `slow`. Gives the events `arrived` and `released`."""
    arrived, released, scandir = threading.Event(), threading.Event(), os.scandir

    def held(folder):
        if isinstance(folder, bytes) and folder.endswith(b"/slow/"):
            arrived.set()
            assert released.wait(60)
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", held)
    yield arrived, released
    released.set()


def sweeper_threads():
    return {thread for thread in threading.enumerate() if thread.name == "sweeper"}


def test_a_query_that_cannot_wait_for_a_sweep_says_so(names, hold, monkeypatch):
    arrived, released = hold
    names.make("code/shop/cart.txt", "code/shop/slow/cart.py")
    with monkeypatch.context() as patch:
        patch.setattr(sweeper, "PATIENCE_SECONDS", 0.5)
        assert names.index.find("cart").building
        assert arrived.wait(60)
        early = names.index.find("cart")
    released.set()
    late = names.index.find("cart")
    assert [(len(found.hits), found.building) for found in (early, late)] == [(1, True), (2, False)]


def test_sweeps_run_ahead_and_no_query_waits_for_one(names, hold, monkeypatch):
    monkeypatch.setattr(sweeper, "EVERY_SECONDS", 0.01)
    monkeypatch.setattr(sweeper, "HOLDS_SECONDS", 1000)
    names.make("code/shop/cart.py")
    assert names.find("cart") == ["code/shop/cart.py"]
    names.make("code/shop/slow/a.txt")
    assert hold[0].wait(60)
    found = names.index.find("cart")
    assert (len(found.hits), found.building) == (1, False)


def test_costly_sweeps_end_when_idle_and_the_next_query_waits_for_one(names, monkeypatch):
    monkeypatch.setattr(sweeper, "IDLE_SHARE", 0)
    monkeypatch.setattr(sweeper, "EVERY_SECONDS", 0.01)
    others = sweeper_threads()
    assert names.find("cart") == []
    (thread,) = sweeper_threads() - others
    monotonic = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + 60)
    thread.join(60)
    assert not thread.is_alive()
    names.make(*(f"code/shop/{number}/cart.py" for number in range(250)))
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + 65)
    found = names.index.find("cart", limit=300)
    assert (len(found.hits), found.building) == (250, False)


def test_sweeps_end_when_the_grants_change(names, gate, shop, monkeypatch):
    monkeypatch.setattr(sweeper, "EVERY_SECONDS", 0.01)
    monkeypatch.setattr(sweeper, "PATIENCE_SECONDS", 1000)
    others = sweeper_threads()
    assert names.find("shop") == ["code/shop"]
    (thread,) = sweeper_threads() - others
    gate.rules.remove(shop)
    thread.join(60)
    assert not thread.is_alive()
