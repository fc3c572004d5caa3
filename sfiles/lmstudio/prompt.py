"""The system prompt. Its wording is measured: rerun the evaluation after any change."""

from collections.abc import Sequence

from sfiles.access.rules import Rule
from sfiles.base.display import one_line, shortened, show_path

OPENING = "You are an assistant on the user's computer. Your tools read and change their files"
INSTRUCTIONS = "The user's standing instructions: "
LONGEST = 1490
_LONGEST_FOLDERS = 200
_HOW_TO_WORK = """\
Answer each request, in any language, with a tool call first and no words. \
Never explain how to do a job: do it.
Send a file's name just as the user wrote it, with no folder before it.
If no file is named, or the user asks about their own life, plans or papers, search first.
If the user asked a question, answer it in one sentence from what the tool shows.
A change may take two tool calls. \
If a tool says "Nothing was changed", reply to it with another tool call and no words.
When a tool says "Success", stop calling tools and tell the user in one sentence."""


def system_prompt(granted: Sequence[Rule], instructions: str = "") -> str:
    folders = named_folders(granted)
    prompt = f"{OPENING}, in {folders or 'the folders that they grant'}.\n{_HOW_TO_WORK}"
    if any(rule.memory for rule in granted):
        prompt += (
            "\nWhen the user asks you to remember something, call remember."
            " If one of your notes answers their question, answer from it at once, with no tool."
        )
    if not (instructions := instructions.strip()):
        return prompt
    prompt += f"\n{INSTRUCTIONS}"
    if len(prompt + instructions) <= LONGEST:
        return prompt + instructions
    rest = " (list_folder shows the rest.)"
    return prompt + shortened(instructions, LONGEST - len(prompt + rest)) + rest


def named_folders(granted: Sequence[Rule]) -> str:
    """By their last names: shown a path, a small model makes up others like it."""
    last_names = [rule.path.name for rule in granted]
    names = [
        f'"{one_line(name) if last_names.count(name) == 1 else show_path(rule.path)}"'
        + (" (read-only)" if rule.access == "read" else "")
        for rule, name in zip(granted, last_names, strict=True)
    ]
    if len(listed := ", ".join(names)) > _LONGEST_FOLDERS:
        listed = f"{listed[:_LONGEST_FOLDERS].rpartition(', ')[0]} and more (see list_folder)"
    return f"the {'folders' if len(names) > 1 else 'folder'} {listed}" if names else ""
