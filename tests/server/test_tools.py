"""The tools' definitions, and the repair of their arguments."""

import inspect
import json
import logging
from dataclasses import replace

import pytest

from sfiles.base.offer import Offer
from sfiles.base.refusal import Refusal
from sfiles.server import dispatch, updates
from sfiles.server.arguments import repair
from sfiles.server.listing import listed
from sfiles.server.tools import TOOLS
from tests.rig import write


def test_the_definitions_are_small_and_flat():
    usual = [tool.definition() for tool in listed(Offer(("project",), "x" * 240))]
    usual = [{key: tool[key] for key in ("name", "description", "inputSchema")} for tool in usual]
    assert len(json.dumps(usual, separators=(",", ":"))) <= 5500
    for name, tool in TOOLS.items():
        schema = tool.definition()["inputSchema"]
        assert schema["properties"] and schema.keys() <= {"type", "properties", "required"}
        for field in schema["properties"].values():
            assert field["type"] in ("string", "boolean") and field.keys() <= {
                "type",
                "description",
            }
        assert set(inspect.getfullargspec(dispatch.HANDLERS[name]).kwonlyargs) >= {*tool.arguments}


EDIT = {"path": "a", "old_text": "x", "new_text": ""}


@pytest.mark.parametrize(
    ("tool", "sent", "meant"),
    [
        ("propose_edit", {"file_path": "a", "old_string": "x", "new_str": ""}, EDIT),
        (
            "propose_edit",
            {"filePath": "a", "oldText": "x", "newText": "", "replace_all": None},
            EDIT,
        ),
        ("propose_edit", json.dumps(EDIT), EDIT),
        ("propose_edit", {"arguments": json.dumps(EDIT)}, EDIT),
        (
            "propose_edit",
            EDIT | {"old_text": 1.0, "replace_all": "True"},
            EDIT | {"old_text": "1.0", "replace_all": True},
        ),
        (
            "search_in_files",
            {"pattern": "x", "path": "a", "around": 2, "glob": ""},
            {"text": "x", "folder": "a", "around": "2"},
        ),
        ("read_file", {"path": "a", "lines": 40}, {"path": "a", "lines": "40"}),
        ("read_file", {"path": "a", "offset": 10, "limit": "5"}, {"path": "a", "lines": "10-14"}),
        ("read_file", {"path": "a", "head": 5, "tail": None}, {"path": "a", "lines": "1-5"}),
        ("read_file", {"path": "a", "tail": 5}, {"path": "a", "lines": "last 5"}),
        ("read_file", {"path": "a", "start_line": 3, "end_line": 4}, {"path": "a", "lines": "3-4"}),
        (
            "propose_new_file",
            {"path": "a", "content": {"é": [1]}},
            {"path": "a", "content": '{\n  "é": [\n    1\n  ]\n}\n'},
        ),
        ("copy_files", {"source": ["a", "b"], "dest": "c"}, {"source": "a\nb", "destination": "c"}),
        ("list_folder", None, {}),
    ],
)
def test_arguments_are_understood(tool, sent, meant):
    assert repair(TOOLS[tool], sent) == meant


@pytest.mark.parametrize(
    ("tool", "sent", "said"),
    [
        (
            "propose_edit",
            EDIT | {"dry_run": True},
            "has no dry_run. Send path, old_text, new_text.",
        ),
        ("propose_edit", EDIT | {"new_text": None}, "new_text must be sent"),
        ("propose_edit", EDIT | {"file": "b"}, "twice"),
        ("propose_edit", EDIT | {"replace_all": "maybe"}, "true or false"),
        ("propose_edit", EDIT | {"new_text": "\ud83d"}, "half of a character"),
        ("read_file", {"path": ["a", "b"]}, "one string"),
        ("read_file", {"path": "a", "head": 1, "tail": 1}, "not clear"),
        ("read_file", "a.txt", "not a JSON object"),
    ],
)
def test_what_has_no_known_meaning_is_refused(tool, sent, said):
    with pytest.raises(Refusal) as refused:
        repair(TOOLS[tool], sent)
    assert said in str(refused.value)


async def test_a_bug_is_logged_and_answered_in_words(desk, monkeypatch, caplog):
    monkeypatch.setitem(dispatch.HANDLERS, "list_folder", lambda call: 1 / 0)
    with caplog.at_level(logging.ERROR):
        reply = await dispatch.call_tool(desk.ctx, "list_folder", {})
    assert reply.is_error and "bug" in reply.text and "ZeroDivisionError" in caplog.text


async def test_an_update_is_announced_once_and_a_first_install_never(desk, monkeypatch):
    for _ in range(2):
        updates.announce_changes(desk.ctx)
    assert "updated" not in await desk.call("list_proposals")
    monkeypatch.setitem(TOOLS, "read_file", replace(TOOLS["read_file"], description="Reads less."))
    updates.announce_changes(desk.ctx)
    await desk.call("list_proposals")
    monkeypatch.undo()
    for _ in range(2):
        updates.announce_changes(desk.ctx)
    assert (await desk.call("list_proposals")).count("sfiles was updated. read_file: Read a") == 1
    assert "updated" not in await desk.call("list_proposals")


async def test_content_that_cannot_be_fingerprinted_is_withheld(desk, shop, monkeypatch):
    def full_disk(text):
        raise Refusal("No space left on device.")

    write(shop / "a.txt", "ada@example.com")
    monkeypatch.setattr(desk.ctx.fingerprints, "record", full_disk)
    assert "ada" not in await desk.refused("read_file", path="a.txt")
    assert "a.txt" in await desk.call("list_folder")
