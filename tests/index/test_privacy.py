import os
import sys
from functools import partial

import pytest

from sfiles.access.rules import Rule
from sfiles.index.visibility import Visibility
from tests.needs import posix_only, wine_hides_dot_folders


def test_skipped_folders_are_neither_found_nor_stored(names, gate, home):
    skipped = [".cache", "a/node_modules", "a/env", "a/conda", "closed", "Taxes", "a/b/Diary", "lm"]
    names.make("a/env/pyvenv.cfg", "a/conda/conda-meta/history")
    names.make(*(f"{folder}/deep/needle-skipped.txt" for folder in skipped))
    (home / ".lmstudio-home-pointer").write_text(str(home / "lm"), encoding="utf-8")
    names.gate = gate = type(gate)(names.data)
    names.reopen()
    gate.rules.put(Rule(home / "closed", "deny"))
    names.set(never_look_in=("~/Taxes", "diary", ""))
    names.build("a/Taxes/needle.txt")
    assert names.find("needle") == ["a/Taxes/needle.txt"]
    assert names.find("closed") == names.find("diary") == []
    assert b"needle.txt" in names.stored()
    assert b"needle-skipped" not in names.stored()


def test_a_new_rule_holds_at_once_and_then_clears_the_disk(names, gate, home):
    names.build("a/needle-one.txt", "b/needle-two.txt", "c/needle-three.txt")
    gate.rules.put(Rule(home / "a", "deny"))
    names.set(never_look_in=("b",))
    assert names.find("needle") == names.find("needle*") == ["c/needle-three.txt"]
    assert names.index.find("needle onr").corrected == ""
    names.index.rescope()
    names.ready()
    assert [word in names.stored() for word in (b"-one", b"-two", b"-three")] == [
        False,
        False,
        True,
    ]


def test_turning_it_off_leaves_only_the_grants(names, gate, shop):
    names.build("a/needle.txt", "code/shop/needle.py")
    names.set(index_folders=())
    assert names.find("needle") == ["code/shop/needle.py"]
    assert names.find("shop") == ["code/shop"]
    gate.rules.remove(shop)
    names.index.rescope()
    assert names.index.progress().state == "off"
    assert names.find("needle") == []


def test_secret_files_are_never_returned(names, shop):
    inside = ["code/shop/" + name for name in (".env", "id_rsa", "tls.key", "a.pem", ".gitignore")]
    names.make(*inside, "a/.bash_history", "a/credentials.json", "a/talk.key", "code/shop/talk.key")
    for deck in (shop / "talk.key", names.home / "a/talk.key"):
        deck.write_bytes(b"PK\x03\x04")
    names.build()
    files = {hit.path for hit in names.index.find("*").hits if not hit.is_folder}
    assert files == {shop / ".gitignore", shop / "talk.key"}


def test_the_deepest_rule_wins(names, gate, home):
    places = {"a": "write", "a/b": "deny", "a/b/c": "read", ".config/tool": "write"}
    names.make(*(f"{place}/d/needle.txt" for place in [*places, "x/b", "x/a/b"]))
    for place, access in places.items():
        gate.rules.put(Rule(home / place, access))
    view = Visibility(gate, names.settings)
    for path in home.rglob("*"):
        expected = "hidden" if gate.hides(path) else "granted" if gate.passes(path) else "named"
        assert view.standing(path) == expected, path
    assert sorted(names.find("needle")) == [
        f"{place}/d/needle.txt" for place in (".config/tool", "a/b/c", "a")
    ]


def test_cloud_drives_inside_the_library_are_covered(names, monkeypatch):
    names.make("Library/CloudStorage/Drive/needle.txt", "Library/Mail/needle.txt")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        names.gate = type(names.gate)(names.data)
    names.reopen()
    names.build()
    assert names.find("needle") == ["Library/CloudStorage/Drive/needle.txt"]


@posix_only
def test_links_are_not_followed(names, home, shop):
    outside = home.parent / "outside"
    outside.mkdir()
    (outside / "needle.txt").touch()
    (shop / "out").symlink_to(outside)
    (shop / "loop").symlink_to(shop)
    names.build("code/shop/docs/needle.txt")
    assert names.find("needle") == ["code/shop/docs/needle.txt"]
    names.make("code/shop/docs/.notes/a.txt", "../outside/.notes/needle.txt")
    names.index.touched([shop / "docs/.notes/a.txt"])
    assert names.find("a.txt") == ["code/shop/docs/.notes/a.txt"]
    (shop / "docs").rename(home.parent / "moved")
    (shop / "docs").symlink_to(outside)
    names.index.touched([shop / "docs"])
    assert names.find("needle") == names.find("docs") == []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_names_survive(names, home):
    odd = [
        os.fsdecode(b"bad\xff/needle\xfe.txt"),
        "line\nbreak/needle\n.txt",
        "\u0301/needle／.txt",
    ]
    names.build(*odd, "\u0301/\u0301")
    assert sorted(names.find("needle")) == sorted(names.find("needle*")) == sorted(odd)
    assert names.index.progress().names == 9


@wine_hides_dot_folders
def test_dot_folders_are_indexed_only_while_granted(names, gate, shop):
    workflow = "code/shop/.github/workflows/ci.yml"
    names.build(workflow, "code/shop/.git/ci.yml", "code/shop/.ssh/ci.yml", "a/.tool/ci.yml")
    for query in (".github/workflows/*.yml", ".github/workflows/ci.yml", "ci.yml", "*.yml"):
        assert names.find(query) == [workflow]
    assert names.stored().count(b".ssh/") == 1  # its name, and no listing of it
    gate.rules.remove(shop)
    assert names.find("ci.yml") == names.find("github") == []


def test_a_bundle_is_a_name_and_not_a_place(names):
    inside = ["Mail.app/Contents/needle.txt", "Trips.photoslibrary/originals/needle.jpg"]
    names.build(*inside, "example.app/src/needle.js")
    assert names.find("needle") == ["example.app/src/needle.js"]
    assert names.find("mail") == ["Mail.app"]


def test_a_folder_that_is_only_in_the_cloud_is_not_listed(names, shop, monkeypatch):
    names.make("code/shop/far/needle.txt", "code/shop/near/needle.txt")
    far = (shop / "far").stat()
    monkeypatch.setattr("sfiles.index.walk.is_placeholder", partial(os.path.samestat, far))
    assert names.find("needle") == ["code/shop/near/needle.txt"]
    assert names.find("far") == ["code/shop/far"]
