"""Small projects that fail in several ways. `python -m tests.checks.record` runs the real tools."""

PYTHON_CART = """\
class Cart:
    def __init__(self, *prices):
        self.prices = prices

    def total(self):
        return sum(self.prices) - 1

    def mean(self):
        return sum(self.prices) / len(self.prices)
"""
PYTEST = {
    "pytest.ini": "[pytest]\naddopts = --disable-plugin-autoload\n",
    "cart.py": PYTHON_CART,
    "tests/test_cart.py": """\
import pytest
from cart import Cart

def test_total():
    print("adding up")
    assert Cart(3, 5).total() == 8

def test_total_of_none():
    assert Cart().prices == ()

class TestMean:
    def test_empty(self):
        assert Cart().mean() == 0

@pytest.mark.parametrize("name", ["tea pot"])
def test_record(name):
    assert {"name": name, "count": 1, "all": [*range(40)]} == {
        "name": name, "count": 2, "all": [*range(40)]}

def test_setup(till):
    pass
""",
}
UNITTEST = {
    "cart.py": PYTHON_CART,
    "tests/test_cart.py": """\
import unittest
from cart import Cart

class CartTest(unittest.TestCase):
    def test_total(self):
        self.assertEqual(Cart(3, 5).total(), 8)

    def test_total_of_none(self):
        self.assertEqual(Cart().prices, ())

    def test_empty(self):
        "An empty cart costs nothing."
        self.assertEqual(Cart().mean(), 0)

    def test_lists(self):
        with self.subTest(size=2):
            self.assertEqual(["tea", "pot"], ["tea", "cup"])
""",
}

JS_CART = """\
export function total(prices) {
  return prices.reduce((a, b) => a + b, -1);
}
export function first(cart) {
  return cart.items[0];
}
"""
JS_TESTS = """\
describe("cart", () => {
  it("adds up (a + b)", () => {
    expect(total([3, 5])).toBe(8);
  });
  it("adds up (a + b) of none", () => {});
  it("has a first", () => {
    first({});
  });
});
test("record", () => {
  expect({ name: "tea", count: 1 }).toEqual({ name: "tea", count: 2 });
});
"""
_IMPORT = 'import { total, first } from "../cart.js";\n'
NODE = {
    "package.json": '{"type": "module", "scripts": {"test": "node --test test/*.js"}}',
    "cart.js": JS_CART,
    "test/cart.test.js": 'import { describe, it, test } from "node:test"; '
    + 'import assert from "node:assert/strict"; '
    + _IMPORT
    + JS_TESTS.replace("expect(", "assert.deepEqual(")
    .replace(").toBe(", ", ")
    .replace(").toEqual(", ", "),
    "test/other.test.js": 'import test from "node:test";\ntest("other", () => {});\n',
}
VITEST = {
    "package.json": '{"type": "module", "scripts": {"test": "vitest --globals"}}',
    "cart.js": JS_CART,
    "test/cart.test.js": _IMPORT + JS_TESTS,
    "test/broken.test.js": 'import "../gone.js";\n',
}
JEST = {
    "package.json": '{"scripts": {"test": "jest"}}',
    "cart.js": JS_CART.replace("export ", "") + "module.exports = { total, first };\n",
    "test/cart.test.js": 'const { total, first } = require("../cart.js");\n' + JS_TESTS,
    "test/broken.test.js": 'require("../gone.js");\n',
}
TSC = {
    "package.json": '{"scripts": {"typecheck": "tsc --noEmit"}}',
    "tsconfig.json": '{"compilerOptions": {"strict": true, "types": []}}',
    "src/cart.ts": """\
export const total: number = "8";
const item = { price: "3" };
export const items: { price: number }[] = [item];
""",
}
ESLINT = {
    "package.json": '{"type": "module", "scripts": {"lint": "eslint ."}}',
    "eslint.config.js": 'export default [{rules: {"no-undef": 2, eqeqeq: 2, "no-var": 1}}];\n',
    "src/cart.js": "var a = 1;\nexport const b = a == totl;\n",
    "src/broken.js": "export const = 1;\n",
}

GO = {
    "go.mod": "module example.com/shop\n\ngo 1.18\n",
    "cart/cart.go": """\
package cart

func Total(prices ...int) int {
	sum := -1
	for _, price := range prices {
		sum += price
	}
	return sum
}

func First(prices ...int) int {
	return prices[0]
}
""",
    "cart/cart_test.go": """\
package cart

import "testing"

func TestTotal(t *testing.T) {
	if got := Total(3, 5); got != 8 {
		t.Errorf("Total() = %d, want 8", got)
	}
}

func TestTotalOfNone(t *testing.T) {}

func TestTable(t *testing.T) {
	t.Run("one price", func(t *testing.T) {
		t.Fatalf("differs:\\ngot:  %d\\nwant: 3", Total(3))
	})
}

func TestFirst(t *testing.T) {
	First()
}
""",
    "till/till.go": 'package till\n\nvar Open int = "yes"\n',
    "till/till_test.go": "package till\n",
}
CARGO = {
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub mod cart;\n",
    "src/cart.rs": """\
pub fn total(prices: &[i32]) -> i32 {
    let unused = 0;
    prices.iter().sum::<i32>() - 1
}

pub fn first(prices: &[i32]) -> i32 {
    prices[0]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds_up() {
        assert_eq!(total(&[3, 5]), 8);
    }

    #[test]
    fn adds_up_none() {}

    #[test]
    fn has_a_first() {
        first(&[]);
    }

    #[test]
    fn parses() -> Result<(), std::num::ParseIntError> {
        "x".parse::<i32>().map(|_| ())
    }
}
""",
}
LINTED = {
    "ruff.toml": "lint.select = ['F']\n",
    "mypy.ini": "[mypy]\n",
    "cart.py": 'import os\n\n\ndef total(prices: list[int]) -> int:\n    return "8"\n\n\ntotl(1)\n',
}

_BROKEN_IMPORT = {"cart.py": "import prices\n"}
# Each recording's project and command line.
RECORDINGS = {
    "pytest": (PYTEST, "python -m pytest"),
    "pytest-short": (PYTEST, "python -m pytest -q --tb=short"),
    "pytest-import": (PYTEST | _BROKEN_IMPORT, "python -m pytest"),
    "pytest-syntax": (PYTEST | {"cart.py": "def total(:\n"}, "python -m pytest"),
    "unittest": (UNITTEST, "python -m unittest discover -s tests"),
    "unittest-import": (UNITTEST | _BROKEN_IMPORT, "python -m unittest discover -s tests"),
    "node-tap": (NODE, "node --test --test-reporter=tap"),
    "node-spec": (NODE, "node --test --test-reporter=spec"),
    "node-syntax": (NODE | {"cart.js": "export function total( {\n"}, "node --test"),
    "vitest": (VITEST, "npm test"),
    "jest": (JEST, "npm test"),
    "go": (GO, "go test ./..."),
    "go-verbose": (GO, "go test -v ./cart"),
    "cargo": (CARGO, "cargo test"),
    "cargo-compile": (CARGO | {"src/cart.rs": 'pub const A: u8 = "8";\n'}, "cargo test"),
    "tsc": (TSC, "npm run typecheck"),
    "tsc-pretty": (TSC, "tsc --noEmit --pretty"),
    "mypy": (LINTED, "mypy ."),
    "ruff": (LINTED, "ruff check"),
    "ruff-concise": (LINTED, "ruff check --output-format=concise"),
    "eslint": (ESLINT, "npm run lint"),
}
