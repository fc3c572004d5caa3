"""Which tree-sitter grammar reads a file. Each is loaded when it is first used."""

import time
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

LARGEST = 2 * 10**6
_SECONDS = 5
_CHUNK = 4096


@dataclass(frozen=True)
class Grammar:
    language: str
    module: str
    function: str = "language"

    def parse(self, source: bytes) -> "Node | None":
        """The root of its tree, or None if that takes too long."""
        from tree_sitter import Language, Parser

        deadline = time.monotonic() + _SECONDS

        # Fed in pieces, so that other threads get a turn and a hopeless parse can be ended.
        def read(offset: int, point: object) -> bytes:
            return source[offset : offset + _CHUNK] if time.monotonic() < deadline else b""

        parser = Parser(Language(getattr(import_module(self.module), self.function)()))
        root = parser.parse(read).root_node
        return root if time.monotonic() < deadline else None


PYTHON = Grammar("Python", "tree_sitter_python")
JAVASCRIPT = Grammar("JavaScript", "tree_sitter_javascript")
_ENDINGS = {
    PYTHON: ".py .pyi .pyw",
    JAVASCRIPT: ".js .jsx .mjs .cjs",
    Grammar("TypeScript", "tree_sitter_typescript", "language_typescript"): ".ts .mts .cts",
    Grammar("TypeScript", "tree_sitter_typescript", "language_tsx"): ".tsx",
    Grammar("Go", "tree_sitter_go"): ".go",
    Grammar("Rust", "tree_sitter_rust"): ".rs",
    Grammar("Java", "tree_sitter_java"): ".java",
    Grammar("C", "tree_sitter_c"): ".c",
    # A .h file may be either, and this grammar reads nearly all of C.
    Grammar("C++", "tree_sitter_cpp"): ".cc .cpp .cxx .h .hh .hpp .hxx",
    Grammar("C#", "tree_sitter_c_sharp"): ".cs",
    Grammar("shell", "tree_sitter_bash"): ".sh .bash",
}
_BY_ENDING = {end: grammar for grammar, endings in _ENDINGS.items() for end in endings.split()}


def grammar_of(path: PurePath) -> Grammar | None:
    return _BY_ENDING.get(path.suffix.lower())
