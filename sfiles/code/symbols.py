"""The functions, classes and other things that a source file defines, with their lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING

from sfiles.code.grammars import LARGEST, grammar_of

if TYPE_CHECKING:
    from tree_sitter import Node

# Kinds of node, for all the grammars at once: where two share a name, they mean the same by it.
_FUNCTIONS = frozenset(
    """
    function_definition function_declaration generator_function_declaration function_signature
    method_definition method_declaration method_signature abstract_method_signature method_elem
    constructor_declaration function_item function_signature_item macro_definition
    local_function_statement property_declaration preproc_function_def
    """.split()  # noqa: SIM905
)
_TYPES = frozenset(
    """
    class_definition class_declaration abstract_class_declaration interface_declaration
    enum_declaration record_declaration struct_declaration type_alias_declaration internal_module
    type_spec type_alias type_definition type_alias_statement struct_item enum_item union_item
    trait_item type_item impl_item mod_item
    """.split()  # noqa: SIM905
)
_TYPES_IF_BODY = ("class_specifier", "struct_specifier", "enum_specifier", "union_specifier")
_VALUES = frozenset(
    """
    assignment assignment_expression variable_declarator field_definition public_field_definition
    pair const_spec var_spec const_item static_item preproc_def
    """.split()  # noqa: SIM905
)
_LAMBDAS = ("arrow_function", "function_expression", "generator_function", "func_literal", "class")
_WRAPPERS = ("decorated_definition", "template_declaration", "export_statement")
_LEAD_INS = ("comment", "line_comment", "block_comment", "attribute_item", "decorator")
_TEST_CALL = re.compile(r"(?:describe|suite|it|test)(?:\.\w+)?")
_NOT_OF_THE_NAME = re.compile(r"<.*>|\[.*\]|^(?:module\.)?exports\.|^this\.|\.prototype\b|[&*]")
_KEYWORD = re.compile(r"^(?:(?:export|pub|async|def|class|function|func|fn|struct|type|const) )+")
_DEEPEST = 200


@dataclass(frozen=True)
class Symbol:
    names: tuple[str, ...]
    """Outermost first, as in `("Cart", "total")`."""
    first: int
    """Its first line, counting the comments and decorators above it."""
    last: int
    is_minor: bool = False
    """A value of one line, or something inside a function. An outline leaves it out."""
    is_function: bool = False

    @property
    def name(self) -> str:
        return ".".join(self.names)


def symbols_in(path: PurePath, text: str) -> list[Symbol]:
    """In the order of the file. `text` ends its lines with LF."""
    grammar, source = grammar_of(path), text.encode("utf-8", "replace")
    root = grammar.parse(source) if grammar and len(source) <= LARGEST else None
    return list(_Walk(source).inside(root, (), is_local=False, depth=0)) if root else []


def named(symbols: list[Symbol], wanted: str) -> list[Symbol]:
    """The closest fits, however the name is spelled: `Cart::total`, `def total()`, `cart.Cart`."""
    if exact := [symbol for symbol in symbols if symbol.name == wanted.strip()]:
        return exact
    parts = _parts(wanted)
    spelled = [(symbol, _parts(symbol.name)) for symbol in symbols]
    folded = [part.casefold() for part in parts]
    tiers = (
        [symbol for symbol, own in spelled if own[-len(parts) :] == parts],
        [symbol for symbol, own in spelled if [p.casefold() for p in own[-len(parts) :]] == folded],
        # A module, package or namespace may stand in front.
        [symbol for symbol, own in spelled if own and parts[-len(own) :] == own],
    )
    return next(filter(None, tiers), []) if parts else []


def around(symbols: list[Symbol], line: int) -> Symbol | None:
    """The innermost that holds the line, short of the minor ones."""
    holders = [s for s in symbols if s.first <= line <= s.last and not s.is_minor]
    return holders[-1] if holders else None


def _parts(name: str) -> list[str]:
    name = _KEYWORD.sub("", name.strip())
    name = re.sub(r"^\((?:\w+ )?\*?(\w+)\)", r"\1.", name)  # Go's (c *Cart) Total
    return re.findall(r"[\w$~]+", re.sub(r"(?<=\w)\(.*|\bprototype\b", "", name))


@dataclass(frozen=True)
class _Walk:
    source: bytes

    def inside(
        self, parent: "Node", outer: tuple[str, ...], is_local: bool, depth: int
    ) -> Iterator[Symbol]:
        if depth > _DEEPEST:
            return
        for node in parent.named_children:
            names, is_function = self._defined_by(node, is_local)
            if names:
                first, last = _lines_of(node)
                is_small = node.type in _VALUES and not is_function and _is_one_line(node)
                yield Symbol(outer + names, first, last, is_local or is_small, is_function)
            if node.child_count:
                yield from self.inside(node, outer + names, is_local or is_function, depth + 1)

    def _defined_by(self, node: "Node", is_local: bool) -> tuple[tuple[str, ...], bool]:
        """Its names, if it defines something, and whether that is a function."""
        kind = node.type
        if kind in _FUNCTIONS:
            return self._receiver(node) + self._names(node), True
        if kind in _TYPES or (kind in _TYPES_IF_BODY and node.child_by_field_name("body")):
            is_alias = node.parent is not None and node.parent.type == "type_definition"
            return () if is_alias else self._names(node), False
        if kind in _VALUES:
            value = _field(node, "value", "right")
            if value and value.type in _LAMBDAS:
                return self._names(node), value.type != "class"
            return () if is_local or kind == "pair" else self._names(node), False
        if kind == "call_expression":
            return self._test(node)
        return (), False

    def _names(self, node: "Node") -> tuple[str, ...]:
        name = _field(node, "name", "declarator", "left", "key", "property", "type")
        # C wraps a name in its pointers and parameters.
        while name and name.type.endswith("declarator") and name.named_children:
            name = _field(name, "declarator") or name.named_children[-1]
        if name is None or "pattern" in name.type:
            return ()
        text = _NOT_OF_THE_NAME.sub("", self._text(name)[:200]).strip("\"'")
        return () if text == "module.exports" else tuple(re.split(r"\.|::", text))

    def _receiver(self, node: "Node") -> tuple[str, ...]:
        """The type that a Go method belongs to."""
        if not (receiver := _field(node, "receiver")):
            return ()
        return tuple(re.findall(r"\w+", self._text(receiver).partition("[")[0])[-1:])

    def _test(self, call: "Node") -> tuple[tuple[str, ...], bool]:
        """`it("adds up", ...)` goes by its title."""
        function, arguments = _field(call, "function"), _field(call, "arguments")
        if not function or function.byte_range[1] - function.byte_range[0] > 20 or not arguments:
            return (), False
        word, given = self._text(function), arguments.named_children
        if not _TEST_CALL.fullmatch(word) or len(given) < 2 or "string" not in given[0].type:
            return (), False
        return (self._text(given[0])[1:-1],), word.startswith(("it", "test"))

    def _text(self, node: "Node") -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")


def _field(node: "Node", *fields: str) -> "Node | None":
    return next(filter(None, map(node.child_by_field_name, fields)), None)


def _is_one_line(node: "Node") -> bool:
    return _last_row(node) == node.start_point.row


def _last_row(node: "Node") -> int:
    """Some nodes take in the line break that ends them."""
    row, column = node.end_point
    return row if column else row - 1


def _lines_of(node: "Node") -> tuple[int, int]:
    outer = node
    while (parent := outer.parent) and parent.parent:
        opens_its_line = parent.start_point.row == outer.start_point.row
        if parent.type not in _WRAPPERS and not (opens_its_line and not outer.prev_named_sibling):
            break
        outer = parent
    first, above = outer.start_point.row, outer.prev_named_sibling
    while above and above.type in _LEAD_INS and _last_row(above) == first - 1:
        earlier = above.prev_named_sibling
        if earlier and _last_row(earlier) == above.start_point.row:  # It ends a line of code.
            break
        first, above = above.start_point.row, earlier
    return first + 1, _last_row(node) + 1
