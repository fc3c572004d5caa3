"""What a search could not look at, in words."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.base.display import counted, one_line, shortened
from sfiles.search.store import Entry

UNFINISHED = "The search did not finish, so matches may be missing."
_UNREAD = "not read yet"
_MOST_CHECKED = 50


def gaps_in(known: Mapping[str, Entry | None]) -> dict[str, str]:
    """Why each file was not searched, or not all of it."""
    return {
        path: entry.why or _UNREAD if entry else _UNREAD
        for path, entry in known.items()
        if not entry or entry.kind in ("scans", "unreadable")
    }


def gap_notices(gate: Gate, gaps: Mapping[str, str]) -> list[str]:
    """A secret file is neither named nor counted, unless it is among very many."""
    by_reason = defaultdict(list)
    for path, why in sorted(gaps.items()):
        by_reason[why].append(path)
    notices = []
    for why, paths in sorted(by_reason.items(), key=lambda pair: (pair[0] != _UNREAD, pair[0])):
        shown = [path for path in map(Path, islice(paths, _MOST_CHECKED)) if gate.passes(path)]
        if not (count := len(shown) + len(paths[_MOST_CHECKED:])):
            continue
        names = ", ".join(shortened(one_line(path.name), 30) for path in shown[:3])
        if count > 3:
            names += ", …"
        if why == _UNREAD:
            notices.append(f"{counted(count, 'file')} not read yet, so search again soon: {names}")
        else:
            notices.append(f"Skipped {counted(count, 'file')} ({why}): {names}")
    return notices
