"""The tools, as plain data that the bridge can list with the standard library alone.

Schemas are flat, with only strings and booleans. Numbers, enums, arrays, patterns and anyOf have
each broken tool use for some model in LM Studio, as has a tool with no parameters.
"""

from dataclasses import dataclass, replace
from typing import Any

# What the user turns on to offer each optional group.
GROUPS = {
    "project": "tools.project_commands",
    "reorganize": "tools.reorganize",
    "shell": "tools.shell",
    "javascript": "tools.javascript",
    "media": "tools.media",
    "memory": "a memory folder, with: sfiles memory FOLDER on",
}
BOOLEANS = frozenset({"regex", "match_case", "replace_all", "wait"})

_READING = frozenset(
    {"search", "find_files", "search_in_files", "list_folder", "read_file", "query_table"}
    | {"read_form", "read_handoff", "list_proposals"}
)
# These act, but replace and remove nothing.
_HARMLESS = frozenset(
    {"create_file", "propose_new_file", "copy_file", "copy_files", "propose_folder", "add_line"}
    | {"remember", "write_handoff", "run_javascript", "media_control"}
)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    required: dict[str, str]
    optional: dict[str, str]
    group: str = ""

    @property
    def only_reads(self) -> bool:
        return self.name in _READING

    def with_why(self) -> "Tool":
        if not self.name.startswith(("propose_", "copy_files", "fill_form", "run_command")):
            return self
        why = {"why": "One line for the user. The same line makes several proposals one task"}
        return replace(self, optional=self.optional | why)

    @property
    def arguments(self) -> dict[str, str]:
        return self.required | self.optional

    def definition(self) -> dict[str, Any]:
        properties = {
            name: {"type": "boolean" if name in BOOLEANS else "string"}
            | ({"description": hint} if hint else {})
            for name, hint in self.arguments.items()
        }
        schema: dict[str, Any] = {"type": "object", "properties": properties}
        if self.required:
            schema["required"] = list(self.required)
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": schema,
            "annotations": self._annotations(),
        }

    def _annotations(self) -> dict[str, bool]:
        """A proposal counts as what it proposes, since auto-apply may make it at once."""
        return {
            "readOnlyHint": self.only_reads,
            "destructiveHint": not (self.only_reads or self.name in _HARMLESS),
            "openWorldHint": self.name in ("run_script", "run_command"),
        }


_TOOLS = [
    Tool(
        "search",
        "Search all of the user's files for some words.",
        {"words": ""},
        {"hint": "A file that may be the one", "page": ""},
    ),
    Tool(
        "edit_file",
        "Correct or replace text that the user quoted, or that you have read in the file.",
        {"file": "", "old_text": "", "new_text": ""},
        {},
    ),
    Tool(
        "set_value",
        "Change a setting, price, number, date or other value in a file, or turn it on or off.",
        {"file": "", "name": "", "value": ""},
        {},
    ),
    Tool(
        "add_line",
        "Add, put or insert a new line or item in a file or list.",
        {"file": "", "text": ""},
        {"where": "end, start, or which line it goes before or after"},
    ),
    Tool("remove_line", "Remove the line that holds this text.", {"file": "", "text": ""}, {}),
    Tool(
        "rename_everywhere",
        "Replace a word or name everywhere, in all files.",
        {"old_name": "", "new_name": ""},
        {"file": "Only in this file"},
    ),
    Tool("create_file", "Create a new file.", {"file": "", "text": ""}, {}),
    Tool("copy_file", "Copy a file.", {"file": "", "new_file": ""}, {}),
    Tool(
        "find_files",
        "Find files and folders by name, anywhere.",
        {"query": "Words of the name, or a glob such as **/*.ts"},
        {"folder": ""},
    ),
    Tool(
        "list_folder",
        "List a folder. Start here: with no path it shows the folders you may use.",
        {},
        {"path": ""},
    ),
    Tool(
        "read_file",
        "Read a text file, PDF, Word file, spreadsheet or image. Read before you edit.",
        {"path": ""},
        {
            "lines": "Such as 301-600, or last 40",
            "containing": "Only lines with this text",
            "pages": "PDF pages, such as 1-5",
            "symbol": "One function or class, such as Cart.total",
            "about": "Or, in free words, what you want from it",
        },
    ),
    Tool(
        "search_in_files",
        "Find text inside files.",
        {"text": ""},
        {
            "folder": "",
            "glob": "Such as *.py",
            "regex": "",
            "match_case": "",
            "around": "Lines of context",
            "page": "",
        },
    ),
    Tool(
        "propose_edit",
        "Change a file: set a value, or fix, add or remove text. Call read_file first."
        " The user applies or rejects it.",
        {
            "path": "",
            "old_text": "Text now in the file, copied exactly, without line numbers",
            "new_text": "Text to put in its place",
        },
        {"replace_all": "Change every place where old_text stands; path may be a folder or glob"},
    ),
    Tool(
        "propose_cells",
        "Change cells in a spreadsheet or CSV file.",
        {"path": "", "cells": "One a line: B3: 75, Costs!B3: 75, or +: a | b | c for a new row"},
        {},
    ),
    Tool(
        "query_table",
        "Total, count or look up rows in a CSV file or spreadsheet. The table is called data.",
        {"path": ""},
        {"sql": "Such as SELECT SUM(amount) FROM data", "sheet": ""},
    ),
    Tool(
        "propose_new_file",
        "Propose a new file: text, a .docx from Markdown or an .xlsx from CSV.",
        {"path": "", "content": ""},
        {},
    ),
    Tool(
        "copy_files",
        "Propose copying files or folders exactly. Use this instead of retyping a file.",
        {"source": "A path, or a glob such as docs/*.md; several, one a line", "destination": ""},
        {},
    ),
    Tool(
        "list_proposals",
        "Show which proposals wait, and which were applied or rejected.",
        {},
        {"wait": "Wait for the user to decide", "withdraw": "Numbers of proposals to take back"},
    ),
    Tool(
        "read_form",
        "Read a PDF form with its numbered fields.",
        {},
        {"path": "Omit for the newest attachment", "pages": "", "part": ""},
    ),
    Tool(
        "fill_form",
        "Propose a filled copy of a PDF form. Call read_form first.",
        {"path": "", "answers": "One 'number: answer' a line; 'on' ticks a box"},
        {"save_as": ""},
    ),
    Tool(
        "run_script",
        "Run a project's own tests, linter or script by name. With no name it lists them.",
        {},
        {
            "name": "Such as test, or git-diff",
            "folder": "",
            "only": "One test or file",
            "lines": "To see more of the last output",
        },
        "project",
    ),
    Tool(
        "write_handoff",
        "Save a note so that a new chat can carry on this work.",
        {"goal": "", "tried": "What failed, and why", "next_step": ""},
        {"folder": ""},
        "project",
    ),
    Tool(
        "read_handoff",
        "Read the last chat's note and the project's state.",
        {},
        {"folder": ""},
        "project",
    ),
    Tool(
        "propose_move",
        "Propose moving or renaming files or folders.",
        {"source": "A path, or a glob such as *.pdf; several, one a line", "destination": ""},
        {},
        "reorganize",
    ),
    Tool("propose_delete", "Propose deleting a file or folder.", {"path": ""}, {}, "reorganize"),
    Tool("propose_folder", "Propose a new, empty folder.", {"path": ""}, {}, "reorganize"),
    Tool(
        "run_command",
        "Propose a shell command. It runs only if the user approves.",
        {"command": ""},
        {"folder": ""},
        "shell",
    ),
    Tool(
        "run_javascript",
        "Run JavaScript to calculate. It cannot reach files. Print results with console.log.",
        {"code": ""},
        {},
        "javascript",
    ),
    Tool(
        "media_control",
        "Control the music or video that is playing.",
        {"action": "play, pause, next, previous, volume up, volume down, volume 40, mute, status"},
        {},
        "media",
    ),
    Tool("remember", "Save a fact as a note, for later chats.", {"text": ""}, {}, "memory"),
]
TOOLS = {tool.name: tool for tool in _TOOLS}
