import tomllib

import pytest

from sfiles.access.gate import Gate
from sfiles.access.rules import Rule
from tests.rig import write

BLOCK = '[[folder]]\npath = "~/papers"\naccess = "read"  # or "write"\n'
COMMENTED = """# my folders

# work
[[folder]]  # first
path = "~/code/shop"
trusted = true  # mine
note = '''
[[folder]]
# no comment'''

# private
[[folder]]
path = "~/papers"
access = "deny"
"""


def access(data):
    return {rule.path.name: rule.access for rule in Gate(data).rules.all}


@pytest.mark.parametrize("revoked", [False, True])
def test_a_block_can_be_added_to_the_file_that_sfiles_writes(data, shop, revoked):
    rules, file = Gate(data).rules, data / "folders.toml"
    rules.put(Rule(shop))
    if revoked:
        rules.remove(shop)
    write(file, file.read_text("utf-8") + BLOCK)
    assert tomllib.loads(file.read_text("utf-8"))
    assert access(data) == {"papers": "read"} | ({} if revoked else {"shop": "write"})


@pytest.mark.parametrize(
    ("released", "before"),
    [
        ("folder = []\n", {}),
        ('# a\nfolder = [\n    { path = "~/a#b", access = "deny" },  # b\n]\n', {"a#b": "deny"}),
    ],
)
def test_a_block_can_be_added_to_an_inline_array(data, shop, released, before):
    file = write(data / "folders.toml", released + BLOCK)
    assert access(data) == before | {"papers": "read"}
    Gate(data).rules.put(Rule(shop))
    assert access(data) == before | {"papers": "read", "shop": "write"}
    text = file.read_text("utf-8")
    assert len(tomllib.loads(text)["folder"]) == len(before) + 2
    assert text.count("# ") == (released + BLOCK).count("# ")


def test_comments_and_spellings_survive_a_change_and_a_removal(data, shop):
    file = write(data / "folders.toml", COMMENTED)
    rules = Gate(data).rules
    rules.put(Rule(shop, trusted=False, note=rules.exactly(shop).note))
    changed = file.read_text("utf-8").replace('access = "write"\n', "")
    assert changed == COMMENTED.replace("true", "false")
    rules.remove(shop)
    assert access(data) == {"papers": "deny"}
    assert "# work\n# first\n# mine\n# private\n[[folder]]" in file.read_text("utf-8")


def test_any_note_can_be_stored(data, shop):
    rules = Gate(data).rules
    for note in ['a "b" \\ #', "\x1b\n[[folder]]\x7f"]:
        rules.put(Rule(shop, note=note))
        assert Gate(data).rules.exactly(shop).note == note
