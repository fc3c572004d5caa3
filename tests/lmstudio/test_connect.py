import json
import os
import sys
import uuid
from pathlib import Path

import pytest

from sfiles.base.endpoint import token
from sfiles.base.refusal import Refusal
from sfiles.cli.connect import connect
from sfiles.lmstudio import bionic, mcp_json
from tests.rig import write

OTHERS = {"mcpServers": {"поиск": {"command": "npx", "args": ["x"]}}, "theme": 1}


@pytest.fixture
def file(home):
    (home / ".lmstudio").mkdir()
    return home / ".lmstudio" / "mcp.json"


@pytest.fixture
def run(data, capsys):
    def run(*flags):
        connect(
            data, **{name: name in flags for name in ("http", "print_only", "plugin", "remove")}
        )
        return capsys.readouterr().out

    return run


def entry(file):
    return json.loads(file.read_bytes())["mcpServers"]["sfiles"]


def backups(file):
    return [backup.read_bytes() for backup in file.parent.glob("*.bak")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_adding_keeps_the_rest_and_a_backup(run, file, data, encoding):
    original = json.dumps(OTHERS, ensure_ascii=False).encode(encoding)
    file.write_bytes(original)
    assert "always allow" in run()
    assert entry(file) == {
        "command": sys.executable,
        "args": ["-P", "-m", "sfiles", "bridge"],
        "env": {"SFILES_HOME": str(data.root)},
    }
    assert "already" in run()
    assert backups(file) == [original]
    run("remove")
    assert json.loads(file.read_text("utf-8")) == OTHERS
    assert "is not in" in run("remove")


@pytest.mark.parametrize("content", [None, b"", b" \r\n", b"\xef\xbb\xbf", b"{}"])
def test_a_missing_or_empty_file_is_filled(run, file, data, content):
    if content is not None:
        file.write_bytes(content)
    run()
    assert "bridge" in mcp_json.verify(data)


@pytest.mark.parametrize("content", [b"{,}", b"[]", b'{"mcpServers": []}', b'{"a": "\xff"}'])
@pytest.mark.parametrize("flag", ["", "remove"])
def test_a_file_that_cannot_be_parsed_is_left_alone(run, file, content, flag):
    file.write_bytes(content)
    with pytest.raises(Refusal, match="left as it is"):
        run(flag)
    assert [each.read_bytes() for each in file.parent.iterdir()] == [content]


def test_print_writes_nothing(run, home, data):
    assert json.loads(run("print_only")) == {"mcpServers": {"sfiles": mcp_json.bridge_entry(data)}}
    assert list(home.iterdir()) == []


def test_the_pointer_is_followed(run, home):
    (home / ".lmstudio-home-pointer").write_text(f"{home / 'studio'}\n", "utf-8")
    run()
    assert entry(home / "studio" / "mcp.json")["args"][-1] == "bridge"


def test_http_replaces_the_command_and_keeps_the_users_own_keys(run, file, data):
    file.write_text('{"mcpServers": {"sfiles": {"command": "old", "timeout": 9}}}', "utf-8")
    (data / "config.toml").write_text("port = 50123", "utf-8")
    run("http")
    assert entry(file) == {
        "url": "http://127.0.0.1:50123/mcp",
        "headers": {"Authorization": f"Bearer {token(data, 'model')}"},
        "timeout": 9,
    }
    assert "50123" in mcp_json.verify(data)
    (data / "config.toml").write_text("port = 0", "utf-8")
    with pytest.raises(Refusal, match="fixed port"):
        run("http")


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"command": "sfiles"}, "full path"),
        ({"command": __file__}, "another install"),
        ({"args": "bridge"}, "does not start"),
        ({"env": {}}, "another data folder"),
        ({"url": "http://127.0.0.1:1/mcp"}, "address"),
        ({"url": "http://127.0.0.1:47615/mcp"}, "token"),
    ],
)
def test_verify_names_each_fault(file, data, change, fault):
    with pytest.raises(Refusal, match="no entry"):
        mcp_json.verify(data)
    mcp_json.put(mcp_json.bridge_entry(data) | change)
    with pytest.raises(Refusal, match=f"{fault}.*sfiles connect"):
        mcp_json.verify(data)


def stand_in_for_lms(folder, status):
    """Notes its arguments in the folder that it is run in."""
    folder.mkdir()
    if sys.platform == "win32":
        script = f"@echo %*> ran.txt\r\n@echo no app\r\n@exit /b {status}\r\n"
        (folder / "lms.cmd").write_bytes(script.encode())
    else:
        script = f'#!/bin/sh\necho "$@" > ran.txt\necho no app\nexit {status}\n'
        (folder / "lms").write_bytes(script.encode())
        os.chmod(folder / "lms", 0o755)


def test_the_plugin_is_installed_through_lms(run, file, data):
    stand_in_for_lms(file.parent / "bin", 0)
    assert "Installed" in run("plugin")
    folder = data / "chat-plugin"
    assert (folder / "ran.txt").read_bytes().split() == [b"dev", b"--install", b"--yes"]
    assert Path(json.loads((folder / "src/place.json").read_bytes())["dataFolder"]) == data.root


def test_the_steps_are_printed_when_lms_is_missing_or_fails(run, file, data, capsys, monkeypatch):
    monkeypatch.setenv("PATH", str(file.parent))
    assert str(data / "chat-plugin") in run("plugin")
    stand_in_for_lms(file.parent / "bin", 3)
    with pytest.raises(Refusal, match=r"exit status 3.*no app"):
        run("plugin")
    assert "lms dev --install" in capsys.readouterr().out


def test_bionics_list_gets_the_bridge_and_keeps_the_rest(run, data):
    run()
    assert not bionic.is_installed()
    other = {"id": "1", "name": "поиск", "enabled": False, "connection": {"type": "http"}}
    file = write(bionic.location(), json.dumps({"servers": [other], "version": 3}))
    with pytest.raises(Refusal, match="no entry"):
        bionic.verify(data)
    run("http")
    config = json.loads(file.read_bytes())
    kept, ours = config["servers"]
    assert kept == other and uuid.UUID(ours["id"])
    assert ours["connection"].keys() == {"type", "command", "args", "env", "cwd"}
    assert "starts the bridge" in bionic.verify(data)
    run()
    assert json.loads(file.read_bytes()) == config and len(backups(file)) == 1

    ours["enabled"] = False
    write(file, json.dumps(config))
    with pytest.raises(Refusal, match="switched off"):
        bionic.verify(data)
    run()
    assert json.loads(file.read_bytes())["servers"][1] == ours | {"enabled": True}
    run("remove")
    assert json.loads(file.read_bytes()) == {"servers": [other], "version": 3}

    write(file, '{"servers": {}}')
    with pytest.raises(Refusal, match="left as it is"):
        run()
