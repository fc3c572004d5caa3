"""Which tools the model is shown, and in what words. Every other tool still answers.

The short list is chosen by the evaluation. A small model fills in every optional argument and
invents a path for one called `path`, so these say `file` and take little else.
"""

from dataclasses import replace

from sfiles.base.offer import Offer
from sfiles.server.tools import TOOLS, Tool


def _short(name: str, description: str, *arguments: str, **hinted: str) -> Tool:
    """A tool with fewer arguments, under names that `arguments.py` maps back."""
    required = {argument: "" for argument in arguments if not argument.endswith("?")}
    optional = {argument[:-1]: "" for argument in arguments if argument.endswith("?")}
    return Tool(name, description, required, optional | hinted, TOOLS[name].group)


_FITTED = [
    _short("search", TOOLS["search"].description, "words"),
    _short(
        "read_file",
        "Read a file, to answer a question about it or to see its text.",
        "file",
        "about",
    ),
    TOOLS["edit_file"],
    TOOLS["set_value"],
    TOOLS["add_line"],
    TOOLS["remove_line"],
    TOOLS["rename_everywhere"],
    TOOLS["create_file"],
    TOOLS["copy_file"],
    _short(
        "query_table", "Sum or count rows of a CSV file or spreadsheet, with SQL.", "file", "sql"
    ),
    _short("list_folder", "List the files in a folder.", "folder?"),
    _short("read_form", "Show a PDF form's numbered fields.", "file?"),
    _short(
        "fill_form", "Fill a PDF form. answers has one 'number: answer' a line.", "file", "answers"
    ),
    _short("list_proposals", "Show the changes that wait for the user.", "wait?"),
]
_LEFT_OUT_WHEN_SMALL = {"list_proposals", "write_handoff", "read_handoff"}


def listed(offer: Offer) -> list[Tool]:
    if offer.lists_all:
        tools = [tool.with_why() for tool in TOOLS.values()]
    else:
        fitted = {tool.name for tool in _FITTED}
        tools = _FITTED + [
            tool for tool in TOOLS.values() if tool.group and tool.name not in fitted
        ]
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
