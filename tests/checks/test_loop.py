"""The coder's loop: which check runs where, the user's own checks, and uncommitted work."""

import json
import re
import subprocess
import sys

import pytest

from sfiles.actions import views
from sfiles.actions.user import grammar
from sfiles.base.refusal import Refusal
from sfiles.checks import naming, watching
from tests.checks import samples
from tests.checks.projects import write
from tests.needs import need, posix_only

PYTHON = f'"{sys.executable}" -S'


async def test_from_a_failing_test_to_a_passing_one(desk, shop, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    write(shop, samples.UNITTEST)
    await desk.do("autoapply shop")
    told = await desk.call("run_script", name="test", only="test_total")
    assert "7 != 8" in told and told.endswith("6|        return sum(self.prices) - 1")
    more = await desk.call("run_script", name="unittest", lines="2-4")
    assert "FAIL: test_total" in more and more.endswith('name="unittest", lines="5".')
    assert re.search(r"has \d+ lines", await desk.refused("run_script", name="test", lines="99"))
    await desk.call("edit_file", file="cart.py", old_text="prices) - 1", new_text="prices)")
    told = await desk.call("run_script", name="test", only="test_total", lines="1")
    assert "passed" in told and len(told) < 500 and len(desk.ctx.runner.runs()) == 2


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        *((name, "test") for name in ("npm test", "yarn run test", "Tests", "`jest`")),
        ("npm run lint:css", "lint:css"),
        ("go test ./...", "go-test"),
        ("go vet ./...", "go-check"),
        ("cargo test", "cargo-test"),
        ("npm install", None),
    ],
)
def test_a_name_as_it_is_typed_in_a_shell(shop, commands, name, meant):
    scripts = json.dumps({"scripts": {"test": "jest", "lint:css": "x"}})
    need("npm")
    write(shop, {"package.json": scripts, "go.mod": "", "Cargo.toml": ""})
    found = naming.meant(list(commands().values()), name)
    assert (found and found.name) == meant


async def test_of_two_projects_the_one_being_worked_on_runs(desk, shop):
    need("npm")
    write(shop / "api", samples.UNITTEST)
    write(shop / "web", samples.NODE)
    assert "Several projects" in await desk.refused("run_script", name="test")
    assert "shop/web" in await desk.call("run_script", name="test", only="test/cart.test.js")
    await desk.call("read_file", path="api/cart.py")
    assert "unittest in ~/code/shop/api" in await desk.call("run_script", name="test")
    await desk.edit(shop / "web/cart.js", "-1", "0")
    assert "test in ~/code/shop/web" in await desk.call("run_script", name="test")
    await desk.call("read_file", path="api/cart.py")
    assert "Several projects" in await desk.refused("run_script", name="test")


async def test_a_check_of_the_users_own(desk, shop, data):
    await desk.do(f"check shop: smoke = {PYTHON} -c \"print('a: /files b = c')\"")
    await desk.do("check shop: other = echo other")
    assert "smoke = " in (data / "folders.toml").read_text("utf-8")
    await desk.propose("run_script", name="other")
    await desk.do("check shop: other = echo changed")
    assert "stale" in await desk.cannot("apply 1")
    await desk.do("trust shop /files grant shop")
    assert (await desk.call("run_script", name="smoke")).endswith("\na: /files b = c")
    await desk.do("check shop: smoke =")
    assert "No script is named" in await desk.refused("run_script", name="smoke")
    assert "no check of your own" in await desk.cannot("check shop: smoke =")
    assert "one word" in await desk.cannot("check shop: two words = x")
    assert "not granted" in await desk.cannot("check ~: a = x")


@posix_only
@pytest.mark.parametrize(
    ("words", "folder", "text"),
    [
        (["my shop:", "t", "=", "pytest", "-k", "a or b"], "my shop", "t = pytest -k 'a or b'"),
        (["shop:", "t", "=", "a && b"], "shop", "t = a && b"),
        (["shop: t:unit = a 'b: c'"], "shop", "t:unit = a 'b: c'"),
        (["C:/shop:", "t=a", "b"], "C:/shop", "t=a b"),
        ([".", "t", "="], ".", "t ="),
    ],
)
def test_a_checks_command_line_survives_the_shell(words, folder, text):
    (command,) = grammar.parse(grammar.join_words(["check", *words]))
    assert (command.folder, command.text) == (folder, text)


async def test_each_check_keeps_its_own_result_and_the_failed_are_rerun(desk):
    await desk.do("check shop: bad = exit 1")
    await desk.do("check shop: good = exit 0")
    launcher = desk.ctx.launcher
    await launcher.rerun([check.command for check in views.checks(desk.ctx)])
    bad, good = views.checks(desk.ctx)
    assert (bad.run.outcome, good.run.outcome) == ("failed", "passed")
    await desk.do("check shop: bad = exit 2")
    with pytest.raises(Refusal, match="has changed"):
        await launcher.rerun([bad.command])


async def test_colour_is_not_forced_on_tests_and_they_are_told_not_to_watch(desk, shop):
    test = """
    const out = require("child_process").execFileSync(process.execPath, ["-p", "2 + 3"]);
    require("assert").equal(String(out), "5\\n");
    console.log("Tests  4 passed (4)");
    if (!process.env.CI) setInterval(() => {}, 1000);
    """
    need("npm")
    write(shop, {"t.js": test, "package.json": '{"scripts": {"test": "node t.js"}}'})
    await desk.do("trust shop")
    told = await desk.call("run_script", name="npm test")
    assert "passed (exit status 0)" in told and "4 passed" in told


async def test_a_runner_that_watches_anyway_is_ended(desk, shop, monkeypatch):
    monkeypatch.setattr(watching, "QUIET_SECONDS", 0.02)
    said = "print('Tests  1 failed (4)\\nWaiting for file changes...')"
    write(shop, {"t.py": f"import time; {said}; time.sleep(600)"})
    await desk.do(f"check shop: test = {PYTHON} t.py")
    await desk.do("trust shop")
    told = await desk.call("run_script", name="test")
    assert "shop failed" in told and "watch for changes" in told and "1 failed" in told


async def test_git_diff_shows_uncommitted_work_without_secrets(desk, shop):
    def git(*words):
        who = ["-c", "user.name=t", "-c", "user.email=t@example.com"]
        subprocess.run([need("git"), *who, *words], cwd=shop, check=True, capture_output=True)

    hidden = [".env", "keys/id_rsa", "private/diary.txt", "was/.env"]
    git("init")
    write(shop, dict.fromkeys(hidden, "hunter1\n") | {"a.py": "one\n"})
    git("add", ".")
    await desk.do("trust shop /files grant ~/code/shop/private deny")
    assert "+one" in await desk.call("run_script", name="git-diff")
    git("commit", "-m", "Begin")
    write(shop, dict.fromkeys([*hidden[:3], "new.pem"], "hunter2\n"))
    assert "nothing to show" in await desk.call("run_script", name="git diff")
    git("rm", "-r", "was")
    write(shop, {"a.py": "two\n", "b.py": "b\n", "was": "", ".gitattributes": "* diff=x\n"})
    git("add", "was", "b.py")
    git("config", "diff.x.textconv", "touch ran; cat")
    told = await desk.call("run_script", name="git-diff")
    assert "-one\n+two" in told and "+b" in told and "not yet in git: .gitattributes." in told
    assert not re.search("hunter|diary|pem", told) and not (shop / "ran").exists()
    assert "+b" not in await desk.call("run_script", name="git-diff", only="a.py")
