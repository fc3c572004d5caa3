import subprocess
import sys

import pytest

from sfiles.base.refusal import Refusal
from sfiles.extras import media
from tests.needs import need, posix_only
from tests.rig import write

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="playerctl is for Linux")


@pytest.fixture
def bus(monkeypatch):
    """A private D-Bus, so that no real player is reached."""
    need("playerctl")
    command = [need("dbus-daemon"), "--session", "--nofork", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address := daemon.stdout.readline().strip())
        yield address
        daemon.terminate()


@linux_only
async def test_the_real_playerctl_drives_a_player(desk, bus):
    from tests.extras.player import Player

    assert "tools.media" in await desk.refused("media_control", action="play")
    desk.set("tools.media", True)
    assert "No players found" in await desk.refused("media_control", action="play")
    Player(bus)
    for action, status in [
        ("Play", "Playing: Étude 1 by Chopin. The volume is 30%."),
        ("next_track", "Playing: Étude 2 by Chopin. The volume is 30%."),
        ("previous", "Playing: Étude 1 by Chopin. The volume is 30%."),
        ("pause", "Paused: Étude 1 by Chopin. The volume is 30%."),
        ("set volume to 95%", "is 95%."),
        ("volume_up", "is 100%."),
        ("volume down", "is 90%."),
        ("mute", "is 0%."),
        ("unmute", "is 90%."),
    ]:
        await desk.call("media_control", action=action)
        assert (await desk.call("media_control", action="status")).endswith(status)


@pytest.mark.parametrize("action", ["", "volume 101", "volume -5", "volume 0.5", "open a.mp3"])
def test_anything_else_is_refused_with_the_choices(action):
    with pytest.raises(Refusal, match="Send one of: play, pause"):
        media.control(None, action)


def test_a_missing_program_is_named_with_how_to_install_it(home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    for player, said in [(media.Playerctl(), "apt install"), (media.NowPlaying(), "brew install")]:
        with pytest.raises(Refusal, match=f"is not installed.*{said}"):
            media.control(player, "play")


@posix_only
def test_what_is_sent_on_macos(home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    for program, printed in [("nowplaying-cli", "Song\\nnull\\n1"), ("osascript", "40")]:
        script = f'#!/bin/sh\necho "$*" >> ~/sent\nprintf "{printed}\\n"'
        write(home / program, script).chmod(0o755)
    assert media.control(media.NowPlaying(), "status") == "Playing: Song. The volume is 40%."
    for action in ("next", "mute", "volume up"):
        media.control(media.NowPlaying(), action)
    sent = (home / "sent").read_text(encoding="utf-8").splitlines()
    assert {"next", "-e set volume output muted true", "-e set volume output volume 50"} < set(sent)


def test_which_keys_are_pressed_on_windows():
    keys = media.MediaKeys((tapped := []).append)
    for action in ("pause", "next", "mute", "volume 4"):
        media.control(keys, action)
    assert tapped == [0xB3, 0xB0, 0xAD, *[0xAE] * 50, 0xAF, 0xAF]
