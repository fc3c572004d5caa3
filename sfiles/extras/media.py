"""The media player: playerctl on Linux, nowplaying-cli on macOS, the media keys on Windows."""

import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from sfiles.base.display import one_line, shortened
from sfiles.base.processes import child_environment, find_program
from sfiles.base.refusal import Refusal

ACTIONS = "play, pause, next, previous, volume up, volume down, volume 40, mute, unmute, status"
_STEP = 10
_SECONDS = 5
_DONE = {
    "play": "Playing.",
    "pause": "Paused.",
    "toggle": "Switched between playing and paused.",
    "next": "Went to the next track.",
    "previous": "Went to the previous track.",
}
_SYNONYMS = {
    "resume": "play",
    "stop": "pause",
    "play pause": "toggle",
    "playpause": "toggle",
    "skip": "next",
    "prev": "previous",
    "back": "previous",
    "louder": "volume up",
    "quieter": "volume down",
    "volume": "status",
    "now playing": "status",
}
_FILLER = ("", "set", "to", "the", "track", "song", "music")
_INSTALL = {
    "playerctl": "The user can install it with their package manager: sudo apt install playerctl",
    "nowplaying-cli": "The user can install it: brew install nowplaying-cli",
}


class Player(Protocol):
    """Each method that acts returns a sentence that says what it did."""

    def name(self) -> str: ...
    def status(self) -> str: ...
    def press(self, button: str) -> str: ...
    def set_volume(self, percent: int) -> str: ...
    def turn_volume(self, by: int) -> str: ...
    def mute(self, is_muted: bool) -> str: ...


def control(player: Player, action: str) -> str:
    words = re.split(r"[\s_/:=%]+|-(?=[a-z])", action.lower().rstrip(". "))
    plain = " ".join(word for word in words if word not in _FILLER)
    match _SYNONYMS.get(plain, plain).split():
        case [button] if button in _DONE:
            return player.press(button)
        case ["status"]:
            return player.status()
        case ["mute" | "unmute" as wish]:
            return player.mute(wish == "mute")
        case ["volume", "up" | "down" as way]:
            return player.turn_volume(_STEP if way == "up" else -_STEP)
        case ["volume", level] if re.fullmatch("100|[0-9]{1,2}", level):
            return player.set_volume(int(level))
    unknown = shortened(one_line(action), 40)
    raise Refusal(f'Nothing was done: "{unknown}" is not an action.', f"Send one of: {ACTIONS}")


@dataclass
class Playerctl:
    """Players have no mute of their own, so the volume before it is kept here."""

    _before_mute: int = 50

    def name(self) -> str:
        return _program("playerctl")

    def status(self) -> str:
        state = _run("playerctl", "status")
        try:
            track = _run("playerctl", "metadata", "--format", "{{title}}\n{{artist}}")
        except Refusal:  # A player with nothing loaded has no metadata.
            track = ""
        return _status(state, track.splitlines(), self._volume())

    def press(self, button: str) -> str:
        _run("playerctl", "play-pause" if button == "toggle" else button)
        return _DONE[button]

    def set_volume(self, percent: int) -> str:
        _run("playerctl", "volume", f"{percent / 100:.2f}")
        return f"The volume is {percent}%."

    def turn_volume(self, by: int) -> str:
        return self.set_volume(min(100, max(0, self._volume() + by)))

    def mute(self, is_muted: bool) -> str:
        self._before_mute = self._volume() or self._before_mute
        said = self.set_volume(0 if is_muted else self._before_mute)
        return "Muted." if is_muted else said

    def _volume(self) -> int:
        return round(float(_run("playerctl", "volume").replace(",", ".") or 0) * 100)


class NowPlaying:
    """nowplaying-cli has no volume, so that is the system's, through AppleScript."""

    def name(self) -> str:
        return _program("nowplaying-cli")

    def status(self) -> str:
        *track, rate = _run("nowplaying-cli", "get", "title", "artist", "playbackRate").split("\n")
        state = "Paused" if rate in ("0", "null", "") else "Playing"
        return _status(state, [part for part in track if part != "null"], self._volume())

    def press(self, button: str) -> str:
        _run("nowplaying-cli", "togglePlayPause" if button == "toggle" else button)
        return _DONE[button]

    def set_volume(self, percent: int) -> str:
        _run("osascript", "-e", f"set volume output volume {percent}")
        return f"The volume is {percent}%."

    def turn_volume(self, by: int) -> str:
        if (now := self._volume()) is None:
            raise Refusal("Nothing was done: this sound output has no volume to set.")
        return self.set_volume(min(100, max(0, now + by)))

    def mute(self, is_muted: bool) -> str:
        _run("osascript", "-e", f"set volume output muted {'true' if is_muted else 'false'}")
        return "Muted." if is_muted else "Unmuted."

    def _volume(self) -> int | None:
        level = _run("osascript", "-e", "output volume of (get volume settings)")
        return int(level) if level.isdecimal() else None


@dataclass(frozen=True)
class MediaKeys:
    """Keys only switch and step, and tell nothing, so the replies claim no more than that."""

    tap: Callable[[int], None]

    PLAY_PAUSE, NEXT, PREVIOUS, MUTE, DOWN, UP = 0xB3, 0xB0, 0xB1, 0xAD, 0xAE, 0xAF
    PERCENT_A_TAP = 2

    def name(self) -> str:
        return "the media keys"

    def status(self) -> str:
        raise Refusal("On Windows sfiles can press the media keys, but cannot see what plays.")

    def press(self, button: str) -> str:
        if button in ("next", "previous"):
            self.tap(self.NEXT if button == "next" else self.PREVIOUS)
            return f"Pressed the {button} track key."
        self.tap(self.PLAY_PAUSE)
        return "Pressed the play/pause key, which switches between the two."

    def set_volume(self, percent: int) -> str:
        self.turn_volume(-100)
        self.turn_volume(percent)
        return f"The volume is about {percent}%."

    def turn_volume(self, by: int) -> str:
        for _ in range(abs(by) // self.PERCENT_A_TAP):
            self.tap(self.UP if by > 0 else self.DOWN)
        return f"Turned the volume {'up' if by > 0 else 'down'}."

    def mute(self, is_muted: bool) -> str:
        self.tap(self.MUTE)
        return "Pressed the mute key, which switches the sound off or on."


def _status(state: str, track: list[str], volume: int | None) -> str:
    playing = shortened(one_line(" by ".join(filter(None, track))), 300)
    said = f"{state}: {playing}." if playing else f"{state}."
    return said if volume is None else f"{said} The volume is {volume}%."


def _program(name: str) -> str:
    if not (program := find_program(name)):
        raise Refusal(f"{name} is not installed.", _INSTALL.get(name, ""))
    return program


def _run(name: str, *words: str) -> str:
    try:
        done = subprocess.run(
            [_program(name), *words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=child_environment(),
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise Refusal("The player does not answer.", "Tell the user.") from None
    if done.returncode:
        said = shortened(one_line(done.stderr.strip()), 200) or "it failed"
        raise Refusal(f"Nothing was done. {name}: {said}.", "Ask the user to open a player.")
    return done.stdout.rstrip("\n")


if sys.platform == "win32":

    def _tap(key: int) -> None:
        import ctypes

        extended, released = 1, 2
        for flags in (extended, extended | released):
            ctypes.WinDLL("user32").keybd_event(key, 0, flags, 0)

    PLAYER: Player = MediaKeys(_tap)
else:
    PLAYER: Player = NowPlaying() if sys.platform == "darwin" else Playerctl()
