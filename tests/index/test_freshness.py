import os
import shutil
import time

from sfiles.access.rules import Rule
from sfiles.index import sweep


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


def test_a_sweep_out_of_time_says_so_and_carries_on(names, monkeypatch):
    monkeypatch.setattr(sweep, "BUDGET_SECONDS", -1)
    names.make("code/shop/a/b/cart.py")
    answers = [names.index.find("cart") for _ in range(4)]
    assert [(len(a.hits), a.building) for a in answers] == [
        (0, True),
        (0, True),
        (1, True),
        (1, False),
    ]
