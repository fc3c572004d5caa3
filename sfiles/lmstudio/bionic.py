"""The `sfiles` entry in the server list of Bionic, LM Studio's newer app.

The list's shape is not documented: it is the one that other servers' installers write.
"""

import uuid
from pathlib import Path

from sfiles.base.display import show_path
from sfiles.base.locations import DataFolder, lmstudio_home
from sfiles.base.refusal import Refusal
from sfiles.lmstudio import mcp_json
from sfiles.lmstudio.mcp_json import NAME, RECONNECT, Entry

_SERVERS = "servers"


def is_installed() -> bool:
    return location().parents[1].is_dir()


def location() -> Path:
    return lmstudio_home() / "apps" / "bionic" / ".internal" / "ng-mcp.json"


def put(bridge: Entry | None) -> tuple[bool, Path | None]:
    """None takes the entry out. Returns whether the file changed, and its backup."""
    config, original = mcp_json.load(location(), _SERVERS, [])
    earlier = config[_SERVERS]
    servers = [server for server in earlier if not _is_ours(server)]
    if bridge:
        ours = next(filter(_is_ours, earlier), {"id": str(uuid.uuid4()), "name": NAME})
        usual = {"type": "stdio", "env": {}, "cwd": str(Path.home())}
        connection = usual | mcp_json.merged(ours.get("connection"), bridge) | {"type": "stdio"}
        place = earlier.index(ours) if ours in earlier else len(servers)
        servers.insert(place, ours | {"enabled": True, "connection": connection})
    if servers == earlier:
        return False, None
    return True, mcp_json.save(location(), config | {_SERVERS: servers}, original)


def verify(data: DataFolder) -> str:
    """Says how Bionic reaches sfiles, or refuses with the fault and how to mend it."""
    file, servers = show_path(location()), mcp_json.load(location(), _SERVERS, [])[0][_SERVERS]
    match next(filter(_is_ours, servers), None):
        case {"enabled": False}:
            raise Refusal(f"sfiles is switched off in {file}.", RECONNECT)
        case {"connection": dict(connection)}:
            return mcp_json.verify_entry(data, connection, file)
    raise Refusal(f"{file} has no entry for sfiles.", RECONNECT)


def _is_ours(server: object) -> bool:
    return isinstance(server, dict) and server.get("name") == NAME
