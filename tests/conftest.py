"""Every test gets a scratch home and data folder; none can reach the real ones."""

import os
from pathlib import Path

import pytest

from sfiles.access.gate import Gate
from sfiles.access.rules import Rule
from sfiles.base.locations import DataFolder
from sfiles.base.store import Store
from tests import rig
from tests.lmstudio.api_server import serving_api


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = Path(os.path.realpath(tmp_path)) / "home"
    home.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("WIN_PD_OVERRIDE_PERSONAL", str(home / "Documents"))
    monkeypatch.setenv("SFILES_HOME", str(home.parent / "data"))
    for name in ("SFILES_CHILD", "NO_COLOR", "VISUAL", "EDITOR", "XDG_DOCUMENTS_DIR"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def data(home):
    data = DataFolder.find()
    data.create()
    return data


@pytest.fixture
def store(data):
    store = Store(data / "state.db")
    yield store
    store.close()


@pytest.fixture
def shop(home):
    """An empty project folder."""
    shop = home / "code" / "shop"
    shop.mkdir(parents=True)
    return shop


@pytest.fixture
def gate(data, shop):
    """A gate with `shop` granted."""
    gate = Gate(data)
    gate.rules.put(Rule(shop))
    return gate


@pytest.fixture
async def desk(data, gate):
    """The app's state in this process, with `shop` granted, and no server or indexer."""
    async with rig.opened_desk(data) as desk:
        yield desk


@pytest.fixture
def served(data, gate):
    """A real `sfiles serve`, with `shop` granted."""
    with rig.Served(data) as served:
        yield served


@pytest.fixture
async def api(home):
    """A stand-in for LM Studio's local API."""
    async with serving_api(home) as api:
        yield api
