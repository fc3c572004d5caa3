"""A media player with no sound, which speaks enough MPRIS for playerctl."""

import threading
from contextlib import suppress

from jeepney import HeaderFields, MessageType, new_method_return
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection


class Player:
    def __init__(self, address):
        self.state, self.track, self.volume = "Paused", 1, 0.3
        self._bus = open_dbus_connection(address)
        self._bus.send_and_get_reply(message_bus.RequestName("org.mpris.MediaPlayer2.test"))
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        with suppress(OSError), self._bus:  # It ends with the bus.
            while message := self._bus.receive():
                if message.header.message_type == MessageType.method_call:
                    answer = self._answer(message.header.fields[HeaderFields.member], message.body)
                    self._bus.send(new_method_return(message, *answer))

    def _answer(self, method, body):
        match method:
            case "GetAll":
                return "a{sv}", (self._properties(),)
            case "Get":
                return "v", (self._properties()[body[1]],)
            case "Set":
                self.volume = body[2][1]
            case "Play" | "Pause":
                self.state = "Playing" if method == "Play" else "Paused"
            case "Next" | "Previous":
                self.track += 1 if method == "Next" else -1
        return ()

    def _properties(self):
        track = {"xesam:title": ("s", f"Étude {self.track}"), "xesam:artist": ("as", ["Chopin"])}
        able = ("CanControl", "CanPlay", "CanPause", "CanGoNext", "CanGoPrevious")
        return dict.fromkeys(able, ("b", True)) | {
            "PlaybackStatus": ("s", self.state),
            "Volume": ("d", self.volume),
            "Metadata": ("a{sv}", track),
        }
