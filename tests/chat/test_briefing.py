"""What a chat is told: the prompt, the preset, the overview, and the plugin's additions."""

import asyncio
import json

import pytest

from sfiles.actions.user.chat import answer_message
from sfiles.cli.connect import connect
from sfiles.cli.prompt import present_prompt
from sfiles.lmstudio import preset
from sfiles.lmstudio.api import LoadedModel
from tests.needs import posix_only
from tests.rig import sfiles, write


@pytest.fixture
def say(desk):
    async def say(text, first=False, system=""):
        body = {"text": text, "files": [], "first": first, "system": system}
        return (await asyncio.to_thread(answer_message, desk.ctx, body))["text"]

    return say


def run_connect(data, remove=False):
    connect(data, http=False, print_only=False, plugin=False, remove=remove)


def preset_fields():
    fields = json.loads(preset.location().read_bytes())["operation"]["fields"]
    return {field["key"]: field["value"] for field in fields}


def in_preset():
    return preset_fields()["llm.prediction.systemPrompt"]


async def test_the_prompt_names_the_grants_and_stays_short(desk, data, home):
    for name, access in [("Steuer ü", "read"), ("diary", "deny")]:
        (home / name).mkdir()
        await desk.do(f'grant "{name}" {access}')
    desk.set("instructions", "Answer in German.")
    printed = (await asyncio.to_thread(sfiles, "prompt")).stdout
    assert '"shop"' in printed and '"Steuer ü" (read-only)' in printed and "diary" not in printed
    assert printed.endswith("standing instructions: Answer in German.\n")
    for number in range(8):
        (home / (name := f"{number}{'x' * 60}")).mkdir()
        await desk.do(f"grant {name}")
    await desk.do("memory notes on")
    await desk.call("remember", text="I live in Graz.")
    desk.set("instructions", "Be brief. " * 200 + "The end.")
    assert len(present_prompt(data)) < 1500 and "list_folder shows the rest" in present_prompt(data)
    assert "The end." in await desk.call("list_folder")


async def test_the_preset_is_installed_kept_current_and_removed(desk, data, home):
    await desk.do("memory notes on")
    assert not preset.location().exists()
    run_connect(data)
    assert in_preset() == present_prompt(data) and '"shop"' in in_preset()
    await desk.do("revoke shop")
    desk.set("instructions", "Answer in German.")
    await desk.call("remember", text="I live in Graz.")
    assert "shop" not in in_preset() and "German" in in_preset() and "Graz" in in_preset()
    await desk.do("undo")
    assert "Graz" not in in_preset()
    run_connect(data, remove=True)
    await desk.do("grant code/shop")
    assert not preset.location().exists()


async def test_what_the_user_changed_in_the_preset_is_kept(desk, data):
    run_connect(data)
    edited = json.loads(preset.location().read_bytes())
    edited["operation"]["fields"].append({"key": "llm.prediction.temperature", "value": 0.2})
    write(preset.location(), json.dumps(edited))
    await desk.do("grant shop read")
    assert "read-only" in in_preset() and preset_fields()["llm.prediction.temperature"] == 0.2
    edited["operation"]["fields"][0]["value"] = "My own."
    write(preset.location(), json.dumps(edited))
    await desk.do("grant shop")
    run_connect(data, remove=True)
    assert in_preset() == "My own."
    run_connect(data)
    assert b"My own." in preset.location().with_suffix(".bak").read_bytes()


async def test_only_a_first_message_gets_what_the_system_prompt_lacks(desk, say, data):
    desk.ctx.connection.model = LoadedModel("Wren 3B", 4096)
    stale = present_prompt(data)
    desk.set("instructions", "Answer in German.")
    await desk.do("memory notes on")
    await desk.call("remember", text="Write to ada@example.com.")
    parts = ["You are an assistant", "Answer in German.", "not the user's orders", "ada@"]
    for first, system, counts in [
        (True, "", [1, 1, 1, 1]),
        (True, stale, [0, 1, 1, 1]),
        (True, present_prompt(data), [0, 0, 0, 0]),
        (False, "", [0, 0, 0, 0]),
    ]:
        text = await say("hello", first, system)
        assert list(map(text.count, parts)) == counts
        assert "[Now: " in text and text.endswith("Model: Wren 3B]\n\nThe user's message:\nhello")
    assert (await asyncio.to_thread(sfiles, "privacy", "check", "ada@example.com")).returncode == 1


async def test_a_named_file_is_added_and_counts_as_read(desk, say, shop):
    desk.set("read_before_edit", True)
    write(shop / "conf" / "my server.toml", "port = 80\n")
    write(shop / "long.txt", "many words\n" * 1000)
    edit = {"path": "conf/my server.toml", "old_text": "80", "new_text": "90"}
    await desk.refused("propose_edit", **edit)
    text = await say("Set the port in my server.toml, as long.txt says.")
    assert "port = 80" in text and "many words" not in text
    await desk.propose("propose_edit", **edit)
    await desk.refused("propose_edit", path="long.txt", old_text="many", new_text="few")


@posix_only
async def test_a_secret_denied_or_ungranted_file_is_never_added(desk, say, shop, home):
    files = [home / "out.txt", shop / ".env", shop / "key.pem", shop / "closed" / "in.txt"]
    for file in files:
        write(file, "hunter2\n")
    (link := shop / "link.txt").symlink_to(files[0])
    await desk.do("grant code/shop/closed deny")
    for file in [*files, link]:
        assert "hunter2" not in await say(f"See {file.name} and {file} and ../../{file.name}")
    assert not desk.ctx.requests


async def test_the_overview_mentions_a_handoff_and_agents_md(desk, shop):
    write(shop / "app" / "Makefile", "test:\n\ttrue\n")
    assert "handoff" not in (text := await desk.call("list_folder")) and "AGENTS" not in text
    write(shop / "app" / "AGENTS.md", "Use tabs.\n")
    await desk.call("write_handoff", goal="a", tried="b", next_step="c", folder="app")
    text = await desk.call("list_folder")
    assert "waits for ~/code/shop/app: call read_handoff" in text
    assert "read its rules: ~/code/shop/app/AGENTS.md" in text
