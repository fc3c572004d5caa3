import json
import os
import subprocess
import sys

import pytest

from sfiles.access.rules import Rule
from sfiles.base.records import dump, load
from sfiles.base.refusal import Refusal
from sfiles.checks.environment import run_environment, scripts_folder
from sfiles.checks.projects import find_projects
from tests.checks.projects import (
    RUSTUP_HOME,
    npm_project,
    pytest_project,
    python_environment,
    write,
)
from tests.needs import need, posix_only


def found_in(gate, root):
    projects = find_projects(gate, gate.check(root))
    return [project.path.relative_to(root).as_posix() for project in projects]


def test_nested_projects_are_found_but_not_borrowed_or_denied_ones(gate, shop):
    marks = "Makefile web/app/package.json api/pyproject.toml private/go.mod notes/a.txt"
    borrowed = "web/node_modules/x/package.json env/pyvenv.cfg env/x/setup.py"
    write(shop, dict.fromkeys(f"{marks} {borrowed}".split(), ""))
    gate.rules.put(Rule(shop / "private", "deny"))
    assert found_in(gate, shop) == [".", "api", "web/app"]


def test_a_project_is_seen_among_very_many_files(gate, shop):
    write(shop, {f"{n}.txt": "" for n in range(1100)} | {"go.mod": ""})
    assert found_in(gate, shop) == ["."]


@posix_only
def test_links_out_of_the_grant_are_not_followed(gate, shop, home, commands):
    outside = write(
        home / "outside", {"package.json": '{"scripts": {"x": "private"}}', "a.mk": "y:"}
    )
    (shop / "link").symlink_to(outside)
    assert found_in(gate, shop) == []
    (shop / "package.json").symlink_to(outside / "package.json")
    write(shop, {"Makefile": f"include link/a.mk {outside}/*.mk\n"})
    assert commands() == {}


def test_scripts_show_their_pre_and_post_scripts_and_have_roles(shop, commands):
    others = dict.fromkeys(["lint:css", "testing", "build", "build:docs", "deploy"], "x")
    npm_project(shop, test="jest", pretest="tsc", posttest="rm -r tmp", **others)
    found = commands()
    assert (
        found["test"].shown == "npm run test\n  pretest: tsc\n  test: jest\n  posttest: rm -r tmp"
    )
    assert [found[name].role for name in others] == ["check", "other", "build", "other", "other"]
    assert load(dump(found["test"])) == found["test"]


def test_a_command_differs_once_a_script_that_it_calls_has_changed(shop, commands):
    npm_project(shop, deploy="npm run upload", upload="scp a")
    before = commands()["deploy"]
    assert commands()["deploy"] == before
    npm_project(shop, deploy="npm run upload", upload="scp b")
    assert commands()["deploy"] != before


@pytest.mark.parametrize("name", ["--version", "test:a&calc", "test:%PATH%", "a b", "test:\n", ""])
async def test_a_name_cannot_be_an_option_or_shell_code(shop, commands, runner, name):
    write(shop, {"package.json": json.dumps({"scripts": {name: "x"}})})
    (command,) = commands().values()
    assert (command.argv, command.role) == ((), "other")
    with pytest.raises(Refusal, match="Rename the script"):
        await runner.start(command)


@pytest.mark.parametrize(
    ("lock", "manager"), [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun")]
)
def test_the_workspace_lock_file_names_the_manager(shop, commands, monkeypatch, lock, manager):
    monkeypatch.setenv("PATH", "")
    write(shop, {lock: "", "web/package.json": '{"scripts": {"test": "x"}}'})
    command = commands(shop / "web")["test"]
    assert command.shown.startswith(f"{manager} run test")
    assert f"{manager}, which is not installed" in command.unavailable


@pytest.mark.parametrize("text", ["{", "[]", '{"scripts": 3}', "[" * 5000])
def test_a_damaged_package_json_is_explained(shop, commands, text):
    write(shop, {"package.json": text})
    assert "not valid" in commands()["package.json"].unavailable


def test_names_never_clash(shop, commands):
    need("make")
    npm_project(shop, pytest="x", **{"lmstudio-log": "x"})
    write(shop, {"Makefile": "test:\n\ttrue\n", "pytest.ini": ""})
    assert {name: command.role for name, command in commands().items()} == {
        "test": "check",
        "npm-pytest": "other",
        "npm-lmstudio-log": "other",
        "make-test": "check",
        "pytest": "check",
    }


MAKEFILE = """\
RAN := $(shell touch ran)
HOST = example
URL ?= $(HOST):80
define HELP
usage: make
endef
include *.mk
.PHONY: deploy docs.html
deploy: build \\
  main.o # not: this
\tsend $(URL)
ifdef LOUD
\techo sent
endif

build docs.html: ; cc
test\\:unit:
\tunit
%.o: %.c
main.o: main.c
-f:
$(HOST):
"""


def test_make_targets_are_read_without_running_make(shop, commands):
    need("make")
    write(shop, {"Makefile": MAKEFILE, "more.mk": "lint:\n\tlinter\ninclude Makefile\n"})
    found = commands()
    assert list(found) == ["lint", "deploy", "build", "docs.html", "test:unit"]
    for part in ("send $(URL)", "echo sent", "; cc", "URL ?= $(HOST):80", "HOST = example"):
        assert part in found["deploy"].shown
    assert "linter" not in found["deploy"].shown
    assert not (shop / "ran").exists()
    write(shop, {"more.mk": "HOST = other\n"})
    assert commands()["build"] != found["build"]


def test_python_tools_come_from_the_projects_own_environment(shop, commands):
    write(
        shop, {"pyproject.toml": "[tool.ruff]\n[tool.mypy]\nfiles = ['a']", "tests/test_a.py": ""}
    )
    assert list(commands()) == ["pytest", "ruff", "mypy"]
    assert "no Python environment of its own" in commands()["pytest"].unavailable
    site = python_environment(shop)
    assert "not installed in ~/code/shop/.venv" in commands()["mypy"].unavailable
    (site / "mypy").mkdir()
    program, *arguments = commands()["mypy"].argv
    assert (os.path.dirname(program), arguments) == (
        str(scripts_folder(shop / ".venv")),
        ["-m", "mypy"],
    )


@pytest.mark.parametrize(
    ("lock", "manager"), [("poetry.lock", "poetry"), ("Pipfile.lock", "pipenv")]
)
def test_a_managers_environment_wins_over_one_further_up(shop, commands, lock, manager):
    python_environment(shop)
    write(shop, {"api/pytest.ini": "", f"api/{lock}": ""})
    assert commands(shop / "api")["pytest"].shown == f"{manager} run python -m pytest"


def test_a_uv_project_without_an_environment_is_told_to_sync(shop, commands):
    write(shop, {"pytest.ini": "", "uv.lock": ""})
    assert "`uv sync`" in commands()["pytest"].unavailable


def test_pnpm_may_not_install_before_a_run(monkeypatch):
    monkeypatch.setenv("pnpm_config_verify_deps_before_run", "install")
    assert run_environment()["pnpm_config_verify_deps_before_run"] == "warn"


@posix_only
async def test_ruff_reports_without_fixing(shop, commands, finish):
    pytest_project(shop)
    write(shop, {"ruff.toml": "fix = true\nlint.select = ['F']", "a.py": "import os\n"})
    (shop / ".venv/bin/ruff").symlink_to(pytest.importorskip("ruff").find_ruff_bin())
    run = await finish(commands()["ruff"])
    assert (run.status, "a.py:1:8" in run.digest(300)) == (1, True)
    assert (shop / "a.py").read_bytes() == b"import os\n"


def test_sfiles_own_environment_does_not_leak(home, monkeypatch):
    ours, other = home / "ours", home / "bin"
    monkeypatch.setattr(sys, "prefix", str(ours))
    monkeypatch.setenv("VIRTUAL_ENV", str(ours))
    monkeypatch.setenv("MAKEFLAGS", "-n")
    monkeypatch.setenv("PATH", os.pathsep.join([str(scripts_folder(ours)), ".", "", str(other)]))
    variables = run_environment()
    assert variables["PATH"] == str(other)
    assert not {"VIRTUAL_ENV", "SFILES_HOME", "MAKEFLAGS"} & variables.keys()


async def test_cargo_check_runs_and_go_is_listed(shop, commands, finish, monkeypatch):
    need("cargo")
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)
    manifest = '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n'
    write(shop, {"Cargo.toml": manifest, "src/lib.rs": 'const A: u8 = "";', "go.mod": "module a"})
    roles = [command.role for command in commands().values()]
    assert roles == ["check", "check", "build"] * 2
    assert "mismatched types" in (await finish(commands()["cargo-check"])).digest(400)


async def test_git_status_runs_no_hooks_and_hides_denied_folders(
    gate, shop, commands, finish, runner
):
    def git(*words):
        subprocess.run([need("git"), *words], cwd=shop, check=True, capture_output=True)

    git("init", "-b", "trunk")
    write(shop, {"src/café.py": "", "src/private/diary.txt": "", "hidden/new.txt": ""})
    git("add", "src")
    write(shop, {f"z{n:03}.txt": "" for n in range(130)})
    hook = write(shop / ".git/hooks", {"post-index-change": "#!/bin/sh\ntouch ran\n"})
    (hook / "post-index-change").chmod(0o755)
    git("config", "core.fsmonitor", ".git/hooks/post-index-change")
    for name in ("src/private", "hidden"):
        gate.rules.put(Rule(shop / name, "deny"))

    run = await finish(commands()["git-status"])
    lines = run.digest(8000).splitlines()
    assert ("trunk" in lines[0], lines[1]) == (True, "A  src/café.py")
    assert lines[-2:] == ["?? z118.txt", "[11 more lines]"]
    assert "hidden" not in run.digest(8000) + run.command.shown
    assert runner.is_fresh(run)
    assert not (shop / "ran").exists()
    git("status")
    assert (shop / "ran").exists()
