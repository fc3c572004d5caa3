"""One plugin's records from LM Studio's log. The rest of that log can hold the user's chats."""

import os
import re
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from sfiles.base.display import shortened, visible
from sfiles.base.locations import lmstudio_home
from sfiles.base.refusal import refusing_with
from sfiles.base.regex import lazy_regex
from sfiles.lmstudio.plugins import Plugin

_MOST_BYTES = 32_000_000
_LONGEST_RECORD = 1200
_EARLIER = "[earlier records are left out]"
# A record starts `[time][LEVEL]`, and its tags follow. Its later lines carry no tag.
_HEADER = lazy_regex(rb"^\[\d{4}-\d\d-\d\d (\d\d:\d\d:\d\d)\] *\[([A-Z]+) *\] *", re.MULTILINE)
_COLOUR = lazy_regex(r"\x1b\[[0-9;]*m")


def plugin_log(plugin: Plugin, now: float, limit: int) -> str:
    """Today's latest records in order, in at most `limit` characters. Empty if none. Blocks."""
    room = limit - len(_EARLIER) - 1
    kept: list[str] = []
    for record in _newest_first(plugin, now):
        record = shortened(record, max(1, min(_LONGEST_RECORD, limit - len(_EARLIER) - 2)))
        if (room := room - len(record) - 1) < 0:
            kept.append(_EARLIER)
            break
        kept.append(record)
    return "\n".join(reversed(kept))[:limit]


def _newest_first(plugin: Plugin, now: float) -> Iterator[str]:
    # Only a tag at the very start counts: a prompt may quote one.
    name = re.escape(str(plugin).encode("ascii"))
    tag = re.compile(
        rb"\[Plugin\(%b\)\]|(\[LMSAuthenticator\])?\[Client=plugin:installed:%b\]" % (name, name)
    )
    unread = _MOST_BYTES
    for file in _todays_files(now):
        data = _tail(file, unread)
        found = [
            (header, tagged.end(), following.start() if following else len(data))
            for header, following in pairwise([*_HEADER.finditer(data), None])
            if header and (tagged := tag.match(data, header.end()))
        ]
        for header, start, end in reversed(found):
            body = data[start : min(end, start + 8 * _LONGEST_RECORD)].decode("utf-8", "replace")
            body = visible(_COLOUR.sub("", body).replace("\r\n", "\n")).strip()
            yield f"{header[1].decode()} {header[2].decode()} {body}"
        if (unread := unread - len(data)) <= 0:
            return


def _todays_files(now: float) -> list[Path]:
    day = time.strftime("%Y-%m-%d", time.localtime(now))
    files = (lmstudio_home() / "server-logs" / day[:7]).glob(f"{day}.*.log")
    numbered = {int(n): file for file in files if (n := file.name.split(".")[1]).isdecimal()}
    return [numbered[number] for number in sorted(numbered, reverse=True)]


def _tail(file: Path, size: int) -> bytes:
    failure = "LM Studio's log cannot be read"
    with refusing_with(failure, "Tell the user."), file.open("rb") as log:
        log.seek(max(0, os.fstat(log.fileno()).st_size - size))
        return log.read(size)
