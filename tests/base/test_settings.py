import pytest

from sfiles.base.refusal import Refusal
from sfiles.base.settings import Settings, load_settings, save_setting
from tests.rig import write

TEXT = '# Größe\r\nport =\xa05000\r\n[index]\r\nnever_look_in = ["Bücher"]\r\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_loads_however_it_was_saved(home, encoding):
    file = write(home / "config.toml", TEXT.encode(encoding))
    assert load_settings(file) == Settings(port=5000, never_look_in=("Bücher",))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("prot = 1", "Did you mean port"),
        ('port = "1"', "port is '1'"),
        ("port = true", "must be a number"),
        ("port = 70000", "65,535"),
        ("[tools]\nshell = 1", "tools.shell"),
        ('[index]\nfolders = "~"', "a list"),
        ("tools = 1", "tools is not a setting"),
        ("port = ", "not valid TOML"),
    ],
)
def test_a_fault_is_named_with_its_file(home, text, said):
    with pytest.raises(Refusal) as refused:
        load_settings(write(home / "config.toml", text))
    assert said in str(refused.value) and "config.toml" in str(refused.value)


def test_saving_keeps_other_values_and_comments(home):
    file = write(home / "config.toml", TEXT)
    save_setting(file, "tools.shell", True)
    assert load_settings(file) == Settings(port=5000, never_look_in=("Bücher",), shell=True)
    assert file.read_text("utf-8").startswith("# Größe\nport = 5000\n")
    save_setting(file, "app.bell", True)
    assert [copy.read_bytes() for copy in home.glob("*.bak")] == [TEXT.encode()]
    assert (home / "config.toml.bak").exists()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[app]  # mine\nbell = false  # quiet",
        "app.bell = false\n[tools]\nshell = false",
        "app = {bell = false}",
    ],
)
def test_saving_works_on_any_layout(home, text):
    file = write(home / "config.toml", text)
    for key, value in [("app.bell", True), ("port", 1), ("app.theme", "a\x1b"), ("port", 2)]:
        save_setting(file, key, value)
    save_setting(file, "index.folders", ("~", "C:\\x"))
    assert load_settings(file) == Settings(
        port=2, bell=True, theme="a\x1b", index_folders=("~", "C:\\x")
    )
    assert file.read_text("utf-8").count("#") == text.count("#")


async def test_edits_by_hand_take_effect_and_a_broken_one_changes_nothing(desk, data):
    write(data / "config.toml", "[tools]\nreorganize = true")
    await desk.call("propose_folder", path="a")
    write(data / "config.toml", "[tools")
    await desk.call("propose_folder", path="b")
    write(data / "folders.toml", "")
    assert "No folder is granted" in await desk.refused("propose_folder", path="c")
