import pytest

from sfiles.base.events import Events
from sfiles.reading.files import read_file
from sfiles.search.exact import search
from sfiles.search.query import Query
from sfiles.search.texts import TextIndex


@pytest.fixture
def put(shop):
    """Writes a file in the granted folder, with its folders, byte for byte."""

    def put(name, content=""):
        path = shop / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        return path

    return put


@pytest.fixture
def read(gate):
    def read(path, budget=8000, **arguments):
        reading = read_file(gate.check(path), budget, **arguments)
        assert len(reading.text) <= budget
        return reading

    return read


@pytest.fixture
def texts(data, gate):
    texts = TextIndex(data, gate, Events())
    yield texts
    texts.stop()


@pytest.fixture
def find(gate, texts, shop):
    def find(text, budget=8000, folder=shop, **options):
        hits = search(texts, [gate.check(folder)], Query(text, **options), budget)
        assert len(hits.text) <= budget
        return hits

    return find
