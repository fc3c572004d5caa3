"""Each tool's real output, as `record.py` took it down, and what the model is told of it."""

import re

import pytest

from sfiles.checks.commands import Command
from sfiles.checks.output import Output
from sfiles.checks.results import result_of
from sfiles.checks.runs import Run
from sfiles.checks.verdict import verdict_of
from tests.checks.projects import write
from tests.checks.record import RECORDED
from tests.checks.samples import RECORDINGS

PYTEST = [
    "test_total at tests/test_cart.py:6\n  > assert Cart(3, 5).total() == 8\n  assert 7 == 8",
    "TestMean.test_empty at cart.py:9, called from tests/test_cart.py:13",
    "ZeroDivisionError",
    "{'count': 1} != {'count': 2}",
    "fixture 'till' not found",
    "printed: adding up",
    "3 failed, 1 passed, 1 error",
]
JAVASCRIPT = [
    "adds up (a + b) at test/cart.test.js:4",
    "has a first at cart.js:5, called from test/cart.test.js:8",
    "Cannot read properties of undefined",
    "cart.js:\n",
]
NODE = [
    *JAVASCRIPT,
    "7 !== 8",
    "+   count: 1,\n  -   count: 2,",
    "fail 3",
    "2|  return prices.reduce",
]
GO = [
    "TestTotal at cart/cart_test.go:7\n  Total() = 7, want 8",
    "TestTable/one_price at cart/cart_test.go:15\n  differs:\n  got: 2\n  want: 3",
    "TestFirst at cart/cart.go:12, called from cart/cart_test.go:20\n  panic: runtime error",
]
TSC = [
    "src/cart.ts:1:14: error TS2322: Type 'string' is not assignable to type 'number'",
    "'price'",
]
RUFF = ["cart.py:1:8: F401", "cart.py:8:1: F821 Undefined name `totl`", "1|import os"]
EXPECTED = {
    "pytest": PYTEST,
    "pytest-short": PYTEST,
    "pytest-import": ["at cart.py:1", "No module named 'prices'", "1|import prices"],
    "pytest-syntax": ["at cart.py:1", "> def total(:\n  SyntaxError"],
    "unittest": [
        "CartTest.test_total at tests/test_cart.py:6",
        "7 != 8",
        "test_lists (size=2) at tests/test_cart.py:17",
        "['tea', 'pot'] != ['tea', 'cup']",
        "9|        return sum(self.prices) / len",
    ],
    "unittest-import": ["at cart.py:1", "No module named 'prices'"],
    "node-tap": [*NODE, "expected: 8\n  actual: 7"],
    "node-spec": NODE,
    "node-syntax": ["at cart.js:2\n  SyntaxError"],
    "vitest": [*JAVASCRIPT[:3], "expected 7 to be 8", '+   "count": 1', "find module '../gone.js'"],
    "jest": [*JAVASCRIPT, "Expected: 8\n  Received: 7", '+   "count": 1', "module '../gone.js'"],
    "go": [*GO, 'till/till.go:3:16: cannot use "yes"'],
    "go-verbose": [*GO, "4|\tsum := -1"],
    "cargo": [
        "cart::tests::adds_up at src/cart.rs:16",
        "left: 7\n   right: 8",
        "has_a_first at src/cart.rs:7",
        "InvalidDigit",
        "3|    prices.iter()",
    ],
    "cargo-compile": ["src/cart.rs:1:19: error[E0308]", "expected `u8`, found `&str`"],
    "tsc": TSC,
    "tsc-pretty": TSC,
    "mypy": ['cart.py:5: error: Incompatible return value type (got "str", expected "int")'],
    "ruff": RUFF,
    "ruff-concise": RUFF,
    "eslint": ["src/cart.js:2:23: error 'totl' is not defined no-undef", "src/broken.js:1:14"],
}


def recorded(name):
    return (RECORDED / f"{name}.txt").read_text(encoding="utf-8")


def failed_run(folder, text):
    output = Output()
    text = text.replace("file:///shop/", f"{folder.as_uri()}/")
    output.feed(re.sub(r"(?<!\w)/shop/", f"{folder.as_posix()}/", text).encode(), last=True)
    command, verdict = Command("test", folder, (), ""), verdict_of(output, folder)
    run = Run(1, command, 0, outcome="failed", status=1, lines=len(output), verdict=verdict)
    run.output = output
    return run


@pytest.mark.parametrize("name", RECORDINGS)
def test_the_digest_holds_the_cause(gate, shop, name):
    run = failed_run(write(shop, RECORDINGS[name][0]), recorded(name))
    told = result_of(gate, run, 8000, is_overtaken=False)
    assert len(told) < 1500 and re.search(r":\n\d+\|", told)
    assert [part for part in EXPECTED[name] if part not in told] == [], told
    for failure in run.failures:
        last_word = re.findall(r"\w+", failure.name or failure.detail[0])[-1]
        assert last_word in run.output.plain(failure.at)
    for room in (200, 400, 800):
        assert len(result_of(gate, run, room, is_overtaken=False)) <= room


def test_of_many_failures_the_first_is_explained_and_the_rest_are_counted(shop):
    text = "".join(recorded("jest").replace("● ", f"● case {n} ") for n in range(100))
    digest = failed_run(shop, text).digest(1100)
    assert len(digest) <= 1100 and "Expected: 8\n  Received: 7" in digest
    assert digest.count("FAILED") + int(re.search(r"and (\d+) more failures", digest)[1]) == 400


def test_long_values_are_shown_where_they_differ(shop):
    same, rows = "x" * 900, "".join(f"\n      row {n}," for n in range(200))
    values = f"Expected: {same}tea{same}\n    Received: {same}pot{same}{rows}\n    - 1\n    + 2"
    text = recorded("jest").replace("Expected: 8\n    Received: 7", values)
    digest = failed_run(shop, text).digest(1200)
    assert all(part in digest for part in ("xteax", "xpotx", "- 1\n  + 2"))


def test_windows_paths_are_read_too(shop):
    run = failed_run(
        shop, recorded("pytest").replace("\ntests/test_cart.py:", "\ntests\\test_cart.py:")
    )
    assert run.failures[1].places == ("tests/test_cart.py:6",)


def test_long_code_loses_its_remarks_and_then_is_only_named(gate, shop):
    def told(filler):
        files = RECORDINGS["pytest"][0]
        cart = files["cart.py"].replace("total(self):\n", f"total(self):\n{filler}")
        text = recorded("pytest").partition("= FAILURES =")[2]
        run = failed_run(write(shop, files | {"cart.py": cart}), text)
        return result_of(gate, run, 8000, is_overtaken=False)

    docstring = '        """\n' + "        Some words about it.\n" * 80 + '        """\n'
    assert told(docstring).endswith("total(self):\n88|        return sum(self.prices) - 1")
    assert told("        self.count += 1\n" * 80).endswith('cart.py", symbol="Cart.total".')


def test_a_log_line_that_looks_like_a_finding_does_not_hide_the_cause(shop):
    run = failed_run(shop, "server.js:10:5: listening\nError: the port is taken\n")
    assert "the port is taken" in run.digest(500)


@pytest.mark.parametrize("name", RECORDINGS)
def test_a_recording_says_nothing_of_the_machine_that_made_it(name):
    assert not re.search(r"(?<![\w.])/(?:home|root|tmp|work|Users)/|://\w", recorded(name))


def test_a_complaint_from_a_shared_helper_leads_to_what_the_test_calls(gate, shop):
    helper = {"cart/same_test.go": "package cart\n\nfunc same() {\n\tt.Errorf(why)\n}\n"}
    text = recorded("go-verbose").replace("cart_test.go:7", "same_test.go:4")
    run = failed_run(write(shop, RECORDINGS["go"][0] | helper), text)
    assert "4|\tsum := -1" in result_of(gate, run, 8000, is_overtaken=False)


@pytest.mark.parametrize("function", ["Object.get error [as error]", "new Cart", "Cart.get first"])
def test_a_functions_name_is_not_taken_for_its_file(shop, function):
    plain = re.sub(r"\x1b\[[\d;]*m", "", recorded("vitest"))
    text, count = re.subn(r"❯ (\S+ )?cart.js:5", f"❯ {function} cart.js:5", plain)
    assert count and "first at cart.js:5," in failed_run(shop, text).digest(1400)
