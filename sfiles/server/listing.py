"""Which tools the model is shown, and in what words. Every other tool still answers.

The short list is chosen by the evaluation. A small model fills in every optional argument and
invents a path for one called `path`, so these say `file` and take little else.
"""

from dataclasses import replace

from sfiles.base.offer import Offer
from sfiles.server.tools import TOOLS, Tool


def _short(name: str, *arguments: str, description: str = "") -> Tool:
    """A tool with fewer arguments and no hints, under names that `arguments.py` maps back."""
    required = {argument: "" for argument in arguments if not argument.endswith("?")}
    optional = {argument[:-1]: "" for argument in arguments if argument.endswith("?")}
    tool = TOOLS[name]
    return Tool(name, description or tool.description, required, optional, tool.group)


# The order counts: a small model leans towards the tools that come first.
_FITTED = [
    _short("search", "words"),
    _short(
        "read_file",
        *("file", "about"),
        description="Read a file, to answer a question or to see what to fix.",
    ),
    _short("edit_file", "file", "old_text", "new_text", "why?"),
    replace(
        _short("add_line", "why?"),
        required={"file": "", "item": "", "where": TOOLS["add_line"].optional["where"]},
    ),
    _short("set_value", "file", "name", "value", "why?"),
    _short("remove_line", "file", "text", "why?"),
    replace(TOOLS["rename_everywhere"], optional={"file": "Only in this file", "why": ""}),
    _short("create_file", "file", "text", "why?"),
    _short("copy_file", "file", "new_file", "why?"),
    _short(
        "query_table",
        *("file", "sql"),
        description="Total, average or count the rows of a CSV file or spreadsheet, with SQL.",
    ),
    _short("list_folder", "folder?", description="List the files in a folder."),
    _short("read_form", "file?", "part?", description="Show a PDF form's numbered fields."),
    _short(
        "fill_form",
        *("file", "answers", "why?"),
        description="Fill a PDF form. answers has one 'number: answer' a line.",
    ),
    _short(
        "list_proposals",
        *("wait?", "withdraw?"),
        description="Show the changes that wait for the user, or withdraw one by its number.",
    ),
    _short(
        "run_script",
        *("name", "only?"),
        description="Run the project's tests, another of its checks, or git-diff.",
    ),
]
PLAIN = frozenset(tool.name for tool in _FITTED)
_LEFT_OUT_WHEN_SMALL = {"list_proposals", "write_handoff", "read_handoff"}


def listed(offer: Offer) -> list[Tool]:
    if offer.lists_all:
        tools = [tool.with_why() for tool in TOOLS.values()]
    else:
        tools = _FITTED + [tool for tool in TOOLS.values() if tool.group and tool.name not in PLAIN]
        tools = [t for t in tools if not (offer.is_small and t.name in _LEFT_OUT_WHEN_SMALL)]
    return [
        _naming_folders(tool, offer.folders)
        for tool in tools
        if not tool.group or tool.group in offer.groups
    ]


def _naming_folders(tool: Tool, folders: str) -> Tool:
    """With no system prompt, this is all that tells the model where it is."""
    if tool.name != "search" or not folders:
        return tool
    return replace(tool, description=f"{tool.description} Their files are in {folders}.")
