"""A run's result as the model is told it: short, and with the lines that it may have to change."""

import json
import re

from sfiles.access.gate import Gate
from sfiles.base.display import show_path
from sfiles.checks.runs import Run
from sfiles.checks.suspects import Suspect, suspect_of

# Under 500 and 1,500 characters, with a little left for whatever else a reply must say.
_PASS_CHARS = 380
_FAILURE_CHARS = 1400
_KEPT_FOR_ONE, _KEPT_FOR_SEVERAL = 550, 800  # failures come before the code
_PYTEST_FOUND_NONE = 5  # its exit status
_SOME_PASSED = re.compile(
    r"\b[1-9]\d* passed|\bpass [1-9]|^Ran [1-9]|^ok\s+\S+\s+\S+$|^ok\s.*coverage: [\d.]+%.*[^]]$"
)
_NONE_RAN = re.compile(
    r"\b0 passed|\bpass 0|^Ran 0|deselected|no tests? (?:to run|ran|files)|^ *Tests.* skipped"
)


def result_of(gate: Gate, run: Run, room: int, *, is_overtaken: bool) -> str:
    """At most `room` characters, if that holds the first line. Blocks."""
    late = "A change was made after it began: run it again." if is_overtaken else ""
    opening = " ".join(filter(None, [_outcome(run), run.note, late]))
    is_list = bool(run.command.listed_lines)
    is_pass = run.outcome == "passed" and not is_list
    if not is_list:
        room = min(room, _PASS_CHARS if is_pass else _FAILURE_CHARS)
    room -= len(opening) + 1
    is_cut = run.failures or run.lines > len(run.excerpt) or len(run.digest(room + 500)) > room
    more = more_output(run, 1) if is_cut and not is_pass and room > 300 else ""
    room -= len(more) + 1
    kept = _KEPT_FOR_SEVERAL if run.failure_count > 1 else _KEPT_FOR_ONE
    for_failures = min(len(run.digest(room)), kept)
    code = _code_at_fault(gate, run, room - for_failures - 1)
    digest = run.digest(max(0, room - len(code) - 1))
    return "\n".join(filter(None, [opening, digest, more, code]))


def more_output(run: Run, line: int) -> str:
    return f'More output: call run_script with name={_quoted(run.command.check)}, lines="{line}".'


def _outcome(run: Run) -> str:
    if run.outcome == "passed" and run.command.listed_lines:
        return f"{run.summary()}." if run.lines else f"{run.summary()}: there is nothing to show."
    lines = [line for _, line in run.excerpt]
    has_tested = any(map(_SOME_PASSED.search, lines)) or not any(map(_NONE_RAN.search, lines))
    # Most runners call it a pass when a name matches no test.
    if run.command.only and not has_tested and run.status in (0, _PYTEST_FOUND_NONE):
        return f"{run.command.name}: no test ran. Check the name, or send no only."
    return f"{run.summary()}."


def _code_at_fault(gate: Gate, run: Run, room: int) -> str:
    """Its lines if they fit, or else the call that shows them."""
    suspects = (suspect_of(gate, run.command.folder, failure) for failure in run.failures[:3])
    if not (suspect := next(filter(None, suspects), None)):
        return ""
    file = show_path(run.command.folder / suspect.file)
    heading = f"{_role(suspect)} {file}:"
    if listing := suspect.listing(room - len(heading) - 1):
        return f"{heading}\n{listing}"
    part = f"symbol={_quoted(suspect.name)}" if suspect.name else f'lines="{suspect.line}"'
    call = f"To see the code, call read_file with file={_quoted(file)}, {part}."
    return call if len(call) <= room else ""


def _role(suspect: Suspect) -> str:
    return (
        f"It failed at line {suspect.line} of"
        if suspect.line
        else "The test calls this, so the fault is likely here, in"
    )


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
