import threading
from dataclasses import replace

import pytest

from sfiles.base.events import Events
from sfiles.base.settings import Settings
from sfiles.index.names import NameIndex


class Driver:
    """A name index over the scratch home, with paths given and returned relative to it."""

    def __init__(self, home, data, gate):
        self.home, self.data, self.gate = home, data, gate
        self.settings = Settings()
        self.heard = []
        self._changed = threading.Condition()
        self._events = Events()
        self._events.subscribe(self._hear)
        self.index = NameIndex(data, gate, lambda: self.settings, self._events)

    def _hear(self, event):
        with self._changed:
            self.heard.append(event)
            self._changed.notify_all()

    def make(self, *names):
        for name in names:
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).touch()

    def set(self, **settings):
        self.settings = replace(self.settings, **settings)

    def wait_until(self, test):
        with self._changed:
            assert self._changed.wait_for(test, 60)

    def ready(self):
        self.wait_until(lambda: self.index.progress().state == "ready")

    def build(self, *names):
        self.make(*names)
        self.index.start()
        self.ready()

    def reopen(self):
        self.index.stop()
        self.index = NameIndex(self.data, self.gate, lambda: self.settings, self._events)

    def find(self, query, **options):
        hits = self.index.find(query, **options).hits
        return [hit.path.relative_to(self.home).as_posix() for hit in hits]

    def stored(self):
        return b"".join(part.read_bytes() for part in (self.data / "names").glob("*.part"))


@pytest.fixture
def names(home, data, gate):
    driver = Driver(home, data, gate)
    yield driver
    driver.index.stop()
