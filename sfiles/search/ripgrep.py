"""Running ripgrep. A model's regex goes only here: Python's own can take for ever."""

import os
import re
import subprocess
import sys
import sysconfig
import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate
from pathlib import Path
from threading import Thread
from typing import IO

from sfiles.base.display import one_line, shortened
from sfiles.base.processes import child_environment
from sfiles.base.refusal import Refusal
from sfiles.reading.lines import Block, Line
from sfiles.search.query import Query

BAD_RUN = 2
# No regex matches a byte that is not UTF-8, so no match runs from one block into the next.
# A regex that starts with a line break does take this one for the break before a first line.
_BETWEEN_BLOCKS = b"\xff\n"


class OutOfTime(Exception):
    pass


@cache
def program() -> str:
    """The wheel's own copy. Its folder is not on PATH under pipx, uv or LM Studio."""
    folders = [
        sysconfig.get_path("scripts"),
        sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")),
        os.path.dirname(sys.executable),
    ]
    paths = (Path(folder, "rg.exe" if sys.platform == "win32" else "rg") for folder in folders)
    if found := next(filter(Path.is_file, paths), None):
        return str(found)
    raise Refusal("The search program, ripgrep, is missing.", "Ask the user to reinstall sfiles.")


def run(
    arguments: Sequence[str],
    deadline: float,
    *,
    given: bytes = b"",
    folder: Path | None = None,
    config: str = "",
) -> tuple[int, bytes, bytes]:
    """The exit status, and what it printed and logged."""
    try:
        child = subprocess.Popen(
            [program(), *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=child_environment() | {"RIPGREP_CONFIG_PATH": config},
        )
    except OSError as error:
        raise Refusal(f"The search could not start: {error.strerror}.", "Tell the user.") from error
    # `communicate` would write it 4 kB at a time, which takes longer than the search.
    feeder = Thread(target=_feed, args=(child.stdin, given), daemon=True)
    child.stdin = None
    with child:
        feeder.start()
        try:
            printed, logged = child.communicate(timeout=max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            child.kill()
            child.communicate()
            raise OutOfTime from None
    return child.returncode, printed, logged


def _feed(pipe: IO[bytes], given: bytes) -> None:
    with suppress(OSError), pipe:  # ripgrep may have refused the regex, or been ended
        pipe.write(given)


def regex_lines(
    query: Query, blocks: Sequence[Block], deadline: float
) -> Iterator[tuple[int, Line]]:
    """Lines that the regex touches, each with its block's index. One run serves many files."""
    texts = [block.text.removesuffix("\n").encode("utf-8", "replace") + b"\n" for block in blocks]
    status, printed, logged = run(
        [
            *query.options([query.pattern]),
            *("--text", "--encoding=none", "--column", "--max-columns=1"),
            "-",
        ],
        deadline,
        given=_BETWEEN_BLOCKS.join(texts),
    )
    if status == BAD_RUN:
        raise _bad_regex(logged.decode("utf-8", "replace"))
    starts = list(accumulate((block.last - block.number + 2 for block in blocks), initial=1))
    columns: dict[int, dict[int, int]] = defaultdict(dict)  # by block and row
    for place in re.finditer(rb"(?m)^(\d+):(\d+):", printed):
        index = bisect_right(starts, int(place[1])) - 1
        if int(place[1]) + 1 < starts[min(index + 1, len(blocks))]:  # so not between two blocks
            columns[index].setdefault(int(place[1]) - starts[index], int(place[2]) - 1)
    for index, rows in columns.items():
        lines = blocks[index].text.split("\n", max(rows) + 1)
        for row, column in rows.items():
            at = len(lines[row].encode("utf-8", "replace")[:column].decode("utf-8", "ignore"))
            yield index, blocks[index].line(row, lines[row], at)


def _bad_regex(logged: str) -> Refusal:
    reason = re.search(r"(?m)^error: (.*)", logged)
    said = reason[1] if reason else logged.removeprefix("rg: ").partition("\n")[0]
    return Refusal(
        f"The regex is not valid: {shortened(one_line(said.strip().rstrip('.')), 90)}.",
        "Mend it, or send regex=false to search for the text as it stands.",
    )
