"""Reading code by name, through `read_file`."""

import re
from pathlib import Path

import pytest

from sfiles.code.symbols import named, symbols_in
from sfiles.reading.source_code import SourceCode
from tests.rig import write

# The lines between the marks are what the name must give.
DEFINITIONS = [
    ("a.py", "Cart.total", "class Cart:\n«    @property\n    def total(self):\n        1»\nx = 1"),
    ("a.py", "def total()", "import a\n«async def total():\n    pass»\n\ndef subtotal(): pass"),
    ("a.py", "RATE", "a = 1\n«RATE = {\n  1: 2}»"),
    ("a.js", "total", "let a;\n«/** Sums. */\nexport const total = () => {\n};»\nlet b;"),
    ("a.js", "Cart.total", "function Cart() {}\n«Cart.prototype.total = function () {\n};»"),
    ("a.js", "adds up", 'describe("cart", () => {\n«  it("adds up", () => {\n  });»\n});'),
    ("a.ts", "Cart#total", "export class Cart<T> {\n  a = 1;\n«  total(): T {\n  }»\n}"),
    ("a.tsx", "Row", "let a;\n«export default function Row() {\n  return <b/>;\n}»"),
    ("a.go", "(c *Cart) Total", "package a\n\n«// Sums.\nfunc (c *Cart[T]) Total() {\n}»"),
    ("a.rs", "Cart::total", "impl<T> Cart<T> {\n«    #[inline]\n    fn total() {\n    }»\n}"),
    ("A.java", "Cart.total", "class Cart {\n«  @Override\n  int total() {\n  }»\n}"),
    ("a.c", "total", "int a;\n«static char *total(void) {\n}»"),
    ("a.cpp", "Cart::total", "namespace shop {\n«int Cart::total() const {\n}»\n}"),
    ("A.cs", "Cart.Total", "namespace S {\nclass Cart {\n«  int Total() {\n  }»\n}\n}"),
    ("a.sh", "total", "a=1\n«total() {\n  echo\n}»"),
]


def long_class(name, methods):
    bodies = (f"    def part_{n}(self):\n        return {n}\n\n" for n in range(methods))
    return f"class {name}:\n" + "".join(bodies)


@pytest.mark.parametrize(("file", "name", "marked"), DEFINITIONS)
def test_a_name_gives_its_lines(file, name, marked):
    (symbol,) = named(symbols_in(Path(file), re.sub("[«»]", "", marked) + "\n"), name)
    lines = (marked[: marked.index(mark)].count("\n") + 1 for mark in "«»")
    assert (symbol.first, symbol.last) == tuple(lines)


async def test_one_definition_is_read_whatever_the_encoding(desk, shop):
    text = "# café\r\nclass Cart:\r\n    def total(self):\r\n        return '€'\r\n\r\nx = 1\r\n"
    write(shop / "cart.py", text.encode("utf-16"))
    told = await desk.call("read_file", path="cart.py", symbol="Cart.total")
    assert told.endswith("Cart.total: lines 3-4\n3|    def total(self):\n4|        return '€'")
    assert "Nearest: Cart.total" in await desk.refused("read_file", path="cart.py", symbol="totl")
    write(shop / "cart.rb", "a = 1\ndef total\nend\n")
    assert "2|def total" in await desk.call("read_file", path="cart.rb", symbol="total")


async def test_namesakes_are_all_shown_or_listed(desk, shop):
    write(shop / "two.py", long_class("A", 1) + long_class("B", 1))
    told = await desk.call("read_file", path="two.py", symbol="part_0")
    assert "A.part_0: lines 2-3" in told and "B.part_0: lines 6-7" in told
    write(shop / "many.py", "".join(long_class(name, 1) for name in "ABCDEF"))
    assert "F.part_0 22-23" in await desk.call("read_file", path="many.py", symbol="part_0")


async def test_a_long_file_or_class_opens_with_its_outline(desk, shop):
    write(shop / "a.py", "import os\n" + long_class("Cart", 110) + "def last():\n    pass\n")
    told = await desk.call("read_file", path="a.py")
    assert "Cart 2-331: part_0 3-4, part_1 6-7" in told and "\nlast 333-334\n" in told
    assert told.endswith('1|import os\nMore: call read_file with lines="2".')
    assert "\npart_109 330-331\n" in await desk.call("read_file", path="a.py", symbol="Cart")
    assert "Outline" not in await desk.call("read_file", path="a.py", lines="1")
    write(shop / "b.py", long_class("Cart", 3))
    assert "Outline" not in await desk.call("read_file", path="b.py")


@pytest.mark.parametrize("budget", [500, 2000, 8000])
def test_an_outline_keeps_to_the_room(gate, shop, budget):
    text = "".join(long_class(f"Cart{n}", 120 if n == 0 else 2) for n in range(400))
    code = SourceCode.of(gate.check(write(shop / "a.py", text)))
    for told in (code.opening(budget), *(code.definition(n, budget) for n in ("Cart0", "part_0"))):
        assert len(told) <= budget and re.search(r"\[and \d+ more names]|part_119", told)


def test_free_words_name_a_definition(gate, shop):
    code = SourceCode.of(gate.check(write(shop / "a.py", long_class("Cart", 3))))
    assert code.mentioned_in("what part_1() in Cart returns") == "Cart.part_1"
    assert code.mentioned_in("the bug") == ""
