import asyncio

from sfiles.base.settings import load_settings
from sfiles.lmstudio.api import LoadedModel
from tests.rig import write
from tests.tui.conftest import CART


async def test_the_bar_takes_chains_and_reports(desk, screen, cart, shop):
    await desk.propose("propose_new_file", path=str(shop / "two.txt"), content="2\n")
    await screen.command("apply all except 2")
    assert "takes no exceptions" in screen.prose and cart.read_bytes() == CART.encode()
    await screen.command("files apply 1 99 /files reject 2 because no")
    assert b"round" in cart.read_bytes() and "There is no #99" in screen.text
    await screen.command("status")
    assert "#2 new ~/code/shop/two.txt (+1) rejected" in screen.text


async def test_a_bare_command_asks_about_what_came_after_the_bar_opened(desk, screen, shop):
    await screen.press("/")
    await desk.propose("propose_new_file", path=str(shop / "late.txt"), content="x")
    await screen.type("apply\n")
    assert "Apply #1?" in screen.text and not (shop / "late.txt").exists()


async def test_grave_commands_need_a_second_key_from_the_bar_too(desk, screen, cart):
    desk.set("tools.shell", True)
    await desk.propose("run_command", command="echo hello")
    before = await desk.status()
    for line, warning in {
        "apply 2": "cannot be undone. echo hello",
        "apply all": "Apply #1?",
        "trust shop": "with your rights",
        "autoapply shop 5m": "nobody has looked at",
        "privacy clear": "Clear the fingerprints?",
    }.items():
        await screen.command(line)
        assert warning in screen.prose and "y Yes" in screen.text
        await screen.press("enter", "n")
    assert await desk.status() == before


async def test_g_completes_a_path_and_grants_it(desk, screen, home):
    write(home / "My Papers" / "tax" / "2023.txt", "")
    await screen.press("g")
    await screen.type("~/my\tt\t read\n")
    assert "Granted ~/My Papers/tax read-only" in screen.text
    await screen.press("g", "enter")
    assert len((await desk.status())["folders"]) == 2


async def test_rules_show_as_a_tree_and_change_by_key(desk, screen, shop):
    (shop / ".git").mkdir()
    for name in ("a", "a/deep", "b"):
        (shop / name).mkdir()
        await desk.do(f'grant "{shop / name}"')
    await screen.pilot.resize_terminal(80, 30)
    await screen.press("3", "t", "y", "c", "e")
    await screen.type("keep it German\n")
    await screen.press("down", "o", "down", "d")
    assert "read" in screen.line_with("├ a") and "deny" in screen.line_with("│ └ deep")
    assert screen.style_of("deep ").color != screen.style_of("b  ").color
    await screen.press("down", "x")
    top, *inner = (await desk.status())["folders"]
    assert (top["trusted"], top["commit"], top["note"]) == (True, True, "keep it German")
    assert [rule["access"] for rule in inner] == ["read", "deny"]


async def test_auto_apply_asks_shows_in_the_header_and_ends_by_key(desk, screen, shop):
    await screen.press("3", "m", "o")
    await desk.call("propose_new_file", path=str(shop / "auto.txt"), content="x")
    await screen.see("1/60 norun")
    assert "AUTO-APPLY shop" in screen.text.split("\n")[0] and (shop / "auto.txt").exists()
    await screen.press("m")
    assert "AUTO-APPLY" not in screen.text


async def test_activity_shows_calls_and_refusals_and_clears_fingerprints(desk, screen, shop):
    await desk.call("read_file", path=str(write(shop / "a.txt", "zoe@example.org\n")))
    await desk.refused("read_file", path=".env")
    await screen.see("Activity ✗1")
    await screen.press("4")
    assert "· read_file" in screen.text and "✗ read_file .env" in screen.text
    await screen.press("c", "y")
    assert "fingerprints are cleared" in screen.text


async def test_the_finder_grants_a_folder_and_attaches_a_file(desk, screen, home):
    write(home / "papers" / "tax-2023.txt", "")
    write(home / "loose-letter.txt", "Dear")
    await asyncio.to_thread(desk.ctx.index.start)
    await screen.press("f")
    await screen.see("Index ready")
    await screen.type("tax 2023")
    assert "not granted" in screen.line_with("~/papers/tax-2023.txt")
    await screen.press("ctrl+g")
    assert "Granted ~/papers" in screen.text
    await screen.press("f")
    await screen.see("Index ready")
    await screen.type("loose")
    await screen.press("ctrl+t")
    assert (home / "Documents/sfiles attachments/loose-letter.txt").read_bytes() == b"Dear"
    await screen.press("3", "P")
    await screen.see("Index paused")
    await screen.press("I")
    assert "being rebuilt" in screen.text


async def test_settings_are_checked_and_saved(desk, screen):
    await screen.press(",", "down", "enter", *["down"] * 3, "enter", "ctrl+u")
    await screen.type("99999\n")
    assert "from 0 to 65,535" in screen.prose
    await screen.press("enter", "ctrl+u")
    await screen.type("4000\n")
    saved = load_settings(desk.ctx.data / "config.toml")
    assert (saved.bell, saved.port) == (True, 4000)


async def test_help_and_the_palette_come_from_the_keys(desk, screen, cart):
    await screen.press("?")
    assert "Reject it, and tell the model why" in screen.line_with(" R ")
    await screen.press("q", "ctrl+p")
    await screen.type("reject\n")
    assert "Rejected #1" in screen.text


async def test_the_top_line_names_the_model_and_the_page_says_what_to_change(desk, screen):
    desk.ctx.connection.model = LoadedModel("Wren 3B", 2048, "3B, 1.9 GB", knows_tools=False)
    desk.ctx.events.publish("settings")
    await screen.see("Wren 3B, 2,048 tokens, no tool training, 3B, 1.9 GB")
    assert len(advice := desk.ctx.connection.advice) == 2
    assert all(sentence in screen.prose for sentence in advice)


async def test_the_prompt_is_shown_copied_and_added_to(desk, screen, shop, monkeypatch):
    monkeypatch.setattr("pyperclip.copy", (copied := []).append)
    await screen.press("p", "i")
    await screen.type("Be brief.")
    await screen.press("ctrl+n")
    await screen.type("Use metres.\n")
    assert desk.ctx.settings.instructions == "Be brief.\nUse metres."
    await screen.press("c")
    assert copied == [screen.app.clipboard] == [desk.ctx.tool_groups.prompt()]
    assert "Use metres." in copied[0] and "System prompt" in screen.text
