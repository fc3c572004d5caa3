import shutil
import subprocess
import sys

import pytest

from sfiles.access.rules import Rule
from sfiles.base.records import dump, load
from sfiles.base.refusal import Refusal
from sfiles.lmstudio.plugins import (
    KEPT_VERSIONS,
    Plugin,
    install,
    plugin_of,
    recover_installs,
    shown_install,
    undo_install,
)
from tests.checks.projects import write
from tests.lmstudio.plugin_projects import installed_once, plugin_project
from tests.needs import need, posix_only


@pytest.fixture
def place():
    return installed_once()


@pytest.fixture
def project(gate, shop):
    return gate.check(plugin_project(shop))


def contents(folder):
    return {p.relative_to(folder): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def greeting(place):
    return subprocess.check_output([need("node"), place / ".lmstudio/production.js"]).strip()


def test_install_and_undo(place, project, gate, data):
    before = contents(place)
    assert "--packages=external" in shown_install(plugin_of(gate, project))
    installed = load(dump(install(project, gate, data)))
    assert greeting(place) == b"new"
    assert contents(place / "src") == contents(project.path / "src")
    assert (
        installed.summary() == "Installed acme/notes. Restart the plugin in LM Studio to load it."
    )
    for _ in range(2):
        undo_install(installed, data)
        assert contents(place) == before


def test_a_failed_build_changes_nothing(place, project, gate, data):
    before = contents(place)
    write(project.path, {"src/index.ts": "export const = ;"})
    with pytest.raises(Refusal, match=r"(?s)build failed.*src/index\.ts:1"):
        install(project, gate, data)
    assert contents(place) == before


@posix_only
def test_only_what_passes_the_gate_is_installed(place, project, gate, data, home):
    source = project.path / "src"
    write(source, {".env": "KEY=1", "private/a.ts": "", "lib/b.ts": "b"})
    gate.rules.put(Rule(source / "private", "deny"))
    (source / "out").symlink_to(write(home / "outside", {"c.ts": ""}))
    (source / "lib/loop").symlink_to(source)
    (source / "same.ts").symlink_to(source / "lib/b.ts")
    installed = install(project, gate, data)
    assert sorted(map(str, contents(place / "src"))) == ["index.ts", "lib", "lib/b.ts", "same.ts"]
    assert installed.left_out == ("src/.env", "src/out", "src/lib/loop")


@posix_only
def test_an_installed_src_that_is_a_link_is_left_alone(place, project, gate, data):
    shutil.rmtree(place / "src")
    (place / "src").symlink_to(project.path / "src")
    with pytest.raises(Refusal, match="link"):
        install(project, gate, data)


def test_a_package_that_the_installed_plugin_lacks_is_named(place, project, gate, data):
    write(project.path, {"package.json": '{"dependencies": {"zod": "3", "@acme/new": "1"}}'})
    assert "It lacks @acme/new: run" in install(project, gate, data).summary()


def test_undo_refuses_once_the_installed_one_has_changed(place, project, gate, data):
    installed = install(project, gate, data)
    changed = contents(write(place, {"src/by-hand.ts": "mine"}))
    with pytest.raises(Refusal, match="has changed since"):
        undo_install(installed, data)
    assert contents(place) == changed


def test_the_last_few_installs_can_be_undone_in_turn(place, project, gate, data):
    records = []
    for number in range(KEPT_VERSIONS + 1):
        plugin_project(project.path, f"v{number}")
        records.append(install(project, gate, data))
    for installed in reversed(records[1:]):
        undo_install(installed, data)
    assert greeting(place) == b"v0"
    with pytest.raises(Refusal, match="is gone"):
        undo_install(records[0], data)


KILLED = """
import os, sys
from pathlib import Path
from sfiles.access.gate import Gate
from sfiles.base.locations import DataFolder
from sfiles.lmstudio.plugins import install

renames = iter(range(int(sys.argv[2])))
def die(event, arguments):
    if event == "os.rename" and next(renames, None) is None:
        os._exit(9)
sys.addaudithook(die)
gate = Gate(data := DataFolder.find())
install(gate.check(Path(sys.argv[1])), gate, data)
"""


@pytest.mark.parametrize("renames", range(4))
def test_a_kill_before_any_rename_is_taken_back(place, project, gate, data, renames):
    before = contents(place)
    killed = subprocess.run([sys.executable, "-B", "-c", KILLED, project.path, str(renames)])
    assert killed.returncode == 9
    assert contents(place) != before
    recover_installs()
    assert contents(place) == before
    install(project, gate, data)
    assert greeting(place) == b"new"


def test_a_first_install_must_go_through_lms(project, gate, data):
    with pytest.raises(Refusal, match="lms dev --install"):
        install(project, gate, data)


@pytest.mark.parametrize("key", ["owner", "name"])
@pytest.mark.parametrize(
    "value", ["..", "a.", "a/b", "a\\b", "C:", "", "a\n", "*", 3, None, "a" * 300]
)
def test_names_that_could_leave_the_plugins_folder_are_refused(gate, project, key, value):
    plugin_project(project.path, **{key: value})
    with pytest.raises(Refusal, match="lower case"):
        plugin_of(gate, project)


@pytest.mark.parametrize("text", ['{"manifest_version": 3, "name": "A B"}', "[]", "{"])
def test_other_manifests_are_not_plugins(gate, project, text):
    assert plugin_of(gate, project) == Plugin("acme", "notes")
    write(project.path, {"manifest.json": text})
    assert plugin_of(gate, project) is None


def test_a_name_may_have_dots_and_the_runner_may_be_ecmascript(gate, project):
    plugin_project(project.path, name="notes-v1.2", runner="ecmascript")
    assert plugin_of(gate, project) == Plugin("acme", "notes-v1.2")
