from datetime import datetime

import pytest

from sfiles.base.locations import lmstudio_home
from sfiles.lmstudio.logs import plugin_log
from sfiles.lmstudio.plugins import Plugin

NOTES = Plugin("acme", "notes")
NOW = datetime(2026, 3, 28, 18).timestamp()
LOG = """\
[2026-03-28 17:37:52][DEBUG][LMSAuthenticator][Client=plugin:installed:acme/notes] Client created.
[2026-03-28 17:37:53][INFO][Plugin(acme/notes-2)] stdout: another plugin
[2026-03-28 17:37:54][ERROR][Plugin(acme/notes)] stderr: \x1b[31mError\x1b[0m: no such note
2026-03-28 17:37:54 [WARN] its own timestamp
    at load (production.js:12:5)
[2026-03-28 17:38:00][DEBUG] Received a prompt that quotes [Plugin(acme/notes)]
[Plugin(acme/notes)] and is private
[2026-03-28 17:40:00][DEBUG][Client=plugin:installed:acme/notes] Client disconnected.
"""


def write_log(name, text):
    folder = lmstudio_home() / "server-logs" / "2026-03"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(text.encode())


def record(text):
    return f"[2026-03-28 09:00:00][INFO][Plugin(acme/notes)] {text}\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_only_that_plugins_records_from_today_are_given(ending):
    assert plugin_log(NOTES, NOW, 1000) == ""
    write_log("2026-03-27.1.log", record("yesterday"))
    write_log("2026-03-28.1.log", LOG.replace("\n", ending))
    assert plugin_log(NOTES, NOW, 1000).splitlines() == [
        "17:37:52 DEBUG Client created.",
        "17:37:54 ERROR stderr: Error: no such note",
        "2026-03-28 17:37:54 [WARN] its own timestamp",
        "    at load (production.js:12:5)",
        "17:40:00 DEBUG Client disconnected.",
    ]


def test_the_newest_records_are_kept_within_the_limit():
    for number in (1, 2, 10):
        write_log(f"2026-03-28.{number}.log", record(f"part {number}"))
    assert plugin_log(NOTES, NOW, 80).splitlines() == [
        "[earlier records are left out]",
        "09:00:00 INFO part 2",
        "09:00:00 INFO part 10",
    ]
    write_log("2026-03-28.11.log", record("long" * 9000))
    text = plugin_log(NOTES, NOW, 200)
    assert (len(text) <= 200, "longlong" in text) == (True, True)
