"""`run_script(only)`: the arguments that each runner gets, and what really runs."""

import json
import os

import pytest

from sfiles.access.rules import Rule
from sfiles.base.refusal import Refusal
from sfiles.checks.commands import Command
from sfiles.checks.narrowing import narrowed
from tests.checks import samples
from tests.checks.projects import RUSTUP_HOME, pytest_project, write
from tests.needs import need, posix_only

# Taken on import: with an empty cache, Go would first compile its own library.
GO_CACHE = os.environ.get("GOCACHE", os.path.expanduser("~/.cache/go-build"))
TITLE = "adds.up..a...b.$"
FILE = "test/cart.test.js"
LINES = [
    (samples.PYTEST, "pytest -q tests", "test_total", "pytest -q tests/test_cart.py::test_total"),
    (
        samples.PYTEST,
        "pytest",
        "test_cart.py:13",
        "pytest tests/test_cart.py::TestMean::test_empty",
    ),
    (samples.PYTEST, "pytest", "test_record[a b]", "pytest 'tests/test_cart.py::test_record[a b]'"),
    (samples.PYTEST, "pytest -c pytest.ini", "cart.py", "pytest -c pytest.ini tests/test_cart.py"),
    (samples.PYTEST, "pytest tests", "@mean; `id`", "pytest -k 'mean and id' tests"),
    ({"-p_test.py": ""}, "pytest", "./-p_test.py", "pytest ./-p_test.py"),
    (samples.UNITTEST, "python -m unittest", "test_cart", "python -m unittest '-k=*test_cart.*'"),
    (samples.NODE, "tsc && node --test test/*.js", FILE, f"tsc && node --test {FILE}"),
    (samples.JEST, "jest test && eslint .", FILE, f"jest --runTestsByPath {FILE}"),
    (samples.VITEST, "vitest run", "$(id)", "vitest run --testNamePattern=..id."),
    (
        samples.GO,
        "go test ./...",
        "TestTable/one price",
        "go test '-run=^TestTable$/^one_price$' ./cart",
    ),
    (samples.GO, "go test ./...", "./cart/...", "go test ./cart"),
    (samples.CARGO, "cargo test", "src/cart.rs", "cargo test cart::"),
    ({"tests/api.rs": ""}, "cargo test", "tests/api.rs", "cargo test --test=api"),
]


@posix_only
@pytest.mark.parametrize(("files", "line", "only", "wanted"), LINES)
def test_a_command_line_is_narrowed(gate, shop, files, line, only, wanted):
    whole = Command("test", write(shop, files), ("sh", "-c", line), line, line=line)
    assert narrowed(gate, whole, only).argv[-1] == wanted


@pytest.mark.parametrize(
    ("files", "more"), [(samples.VITEST, []), (samples.JEST, ["--runTestsByPath"])]
)
def test_a_script_is_narrowed_through_its_package_manager(gate, shop, commands, files, more):
    need("npm")
    write(shop, files)
    part = narrowed(gate, commands()["test"], "adds up (a + b)")
    assert part.argv[1:] == ("run", "test", "--", f"--testNamePattern={TITLE}", *more, FILE)


@pytest.mark.parametrize(
    "only", ["--version", "-p x", "a\nb", "x" * 500, "&&", "../test_out.py", "private/test_a.py"]
)
def test_only_is_no_option_and_stays_in_the_grant(gate, shop, only):
    write(shop, {"../test_out.py": "", "private/test_a.py": ""})
    gate.rules.put(Rule(shop / "private", "deny"))
    with pytest.raises(Refusal, match="Send only as"):
        narrowed(gate, Command("pytest", shop, ("pytest",), "pytest"), only)


@pytest.mark.parametrize(
    ("program", "files", "only", "told"),
    [
        ("", samples.PYTEST, "test_total", "\n1 failed in"),
        ("", samples.UNITTEST, "CartTest.test_total", "\nRan 1 test in"),
        ("npm", samples.NODE, "cart > adds up (a + b)", "\npass 0; fail 1\n"),
        ("go", samples.GO, "TestTotal", "Total() = 7, want 8"),
        ("cargo", samples.CARGO, "adds_up", "0 passed; 1 failed"),
    ],
    ids=["pytest", "unittest", "node", "go", "cargo"],
)
async def test_one_test_really_runs(desk, shop, monkeypatch, program, files, only, told):
    if program:
        need(program)
    for name, value in {"RUSTUP_HOME": RUSTUP_HOME, "GOCACHE": GO_CACHE}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("RUST_BACKTRACE", raising=False)
    write(pytest_project(shop) if files is samples.PYTEST else shop, files)
    await desk.do("trust shop")
    reply = await desk.call("run_script", name="tests", only=only)
    assert told in reply and reply.count("FAILED ") - reply.count("FAILED (") == 1
    assert "The test calls this" in reply


async def test_a_name_that_fits_no_test_is_no_pass(desk, shop):
    write(shop, samples.UNITTEST)
    await desk.do("trust shop")
    told = await desk.call("run_script", only="x; echo > made")
    assert "no test ran" in told and "passed" not in told and not (shop / "made").exists()


async def test_a_part_asks_and_goes_stale_as_the_whole_does(desk, shop):
    need("npm")
    write(shop, samples.NODE)
    await desk.propose("run_script", name="npm test", only="other.test.js")
    (waiting,) = (await desk.status())["waiting"]
    assert "test/other.test.js" in waiting["command"] and not waiting["stale"]
    write(shop, {"package.json": json.dumps({"scripts": {"test": "node --test", "lint": "x"}})})
    assert "stale" in await desk.cannot("apply 1")
    assert "all of it" in await desk.call("run_script", name="lint", only="cart.js")
