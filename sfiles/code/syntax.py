"""Whether a file parses. In doubt it does: a false alarm teaches people to ignore true ones."""

import ast
import json
import re
import tomllib
import warnings
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import PurePath

from sfiles.base.display import shortened
from sfiles.code.gaps import may_be_macro, respelled
from sfiles.code.grammars import JAVASCRIPT, LARGEST, PYTHON, Grammar, grammar_of

# The project's Python may be newer than the one that runs sfiles.
_NEWER_PYTHON = re.compile(
    r"""\btype \w|\b(?:def|class) \w+\[|(?i:\br?[ft]r?)["']|\bexcept\*? [^(]{1,200},"""
)
_JSON_WITH_COMMENTS = re.compile(r"(?:[tj]sconfig.*|\.?devcontainer|\.eslintrc)\.json")
# Macros and dialects leave these grammars in doubt about many a valid file.
_ONLY_BY_COMPARISON = ("C", "C++", "shell")


def fault_brought_by(path: PurePath, before: str, after: str) -> str:
    """Such as `Go: "}" is missing, line 9`, if `after` does not parse and `before` did."""
    fault = _fault(path, after)
    return fault if fault and not _fault(path, before) else ""


def fault_in_new_file(path: PurePath, text: str) -> str:
    grammar = grammar_of(path)
    return "" if grammar and grammar.language in _ONLY_BY_COMPARISON else _fault(path, text)


def _fault(path: PurePath, text: str) -> str:
    if len(text) > LARGEST:
        return ""
    text = re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff")
    ending, grammar = path.suffix.lower(), grammar_of(path)
    if grammar is PYTHON:
        return _named("Python", _python_fault(text))
    if grammar:
        return _named(grammar.language, _grammar_fault(grammar, text))
    if ending in (".yaml", ".yml"):
        return _named("YAML", _yaml_fault(text))
    if ending == ".toml":
        return _named("TOML", _loading_fault(tomllib.loads, text))
    if ending == ".json" and (_JSON_WITH_COMMENTS.fullmatch(path.name) or ".vscode" in path.parts):
        return _named("JSON", _grammar_fault(JAVASCRIPT, f"[{text}\n]"))
    if ending in (".json", ".ipynb"):
        return _named("JSON", _loading_fault(json.loads, text))
    return ""


def _named(language: str, fault: str) -> str:
    return f"{language}: {shortened(fault, 100)}" if fault else ""


def _loading_fault(load: Callable[[str], object], text: str) -> str:
    try:
        load(text)
    except (ValueError, RecursionError) as error:
        return str(error)
    return ""


def _python_fault(text: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as error:
        line = text.split("\n")[(error.lineno or 1) - 1 :][:1]
        is_newer = "f-string" in error.msg or any(map(_NEWER_PYTHON.search, line))
        if is_newer and not isinstance(error, IndentationError):
            return _grammar_fault(PYTHON, text)
        return f"{error.msg}, line {error.lineno}"
    except (ValueError, RecursionError, MemoryError) as error:
        return str(error)
    return ""


def _yaml_fault(text: str) -> str:
    """Only parsed, not loaded, so that any tag will do."""
    if not find_spec("yaml"):  # It has no wheel for Python 3.11 on Windows on ARM.
        return ""
    import yaml

    if re.search(r"(?<!\$)\{\{|\{%|<%", text):  # A template is YAML only once it is filled in.
        return ""
    try:
        for _ in yaml.parse(text.encode("utf-8", "replace"), yaml.CSafeLoader):
            pass
    except yaml.MarkedYAMLError as error:
        where = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        return f"{error.problem}{where}"
    except yaml.YAMLError:
        return "it holds a control character"
    return ""


def _grammar_fault(grammar: Grammar, text: str) -> str:
    return _first_error(grammar, text) and _first_error(grammar, respelled(grammar.language, text))


def _first_error(grammar: Grammar, text: str) -> str:
    node = grammar.parse(text.encode("utf-8", "replace") + b"\n")
    if node is None or not node.has_error:
        return ""
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    line = min(node.start_point.row, text.count("\n", 0, -1)) + 1
    if may_be_macro(grammar.language, text, line):
        return ""
    if node.is_missing and not node.is_named:
        return f'"{node.type}" is missing, line {line}'
    return f"invalid syntax from line {line}"
