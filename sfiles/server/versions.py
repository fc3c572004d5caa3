"""What differs between MCP's versions, for the parts that the SDK does not handle."""

from typing import Any

# These open with `initialize`.
LEGACY = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
# In these, each request names its version and its client in `_meta`.
MODERN = ("2026-07-28",)
META = "io.modelcontextprotocol/"


def error(code: int, message: str, **data: object) -> dict[str, Any]:
    return {"error": {"code": code, "message": message} | ({"data": data} if data else {})}


INVALID = {"jsonrpc": "2.0", "id": None} | error(-32600, "Invalid request")


def has_batches(version: str | None) -> bool:
    """2025-06-18 took them out. A client that names no version counts as 2025-03-26."""
    return version in (None, *LEGACY[:2])


def fault_in(meta: dict[str, Any]) -> dict[str, Any] | None:
    """The error for a request whose `_meta` names a version, but cannot be served."""
    if (version := meta.get(f"{META}protocolVersion")) is None or version in LEGACY:
        return None
    if not (isinstance(version, str) and f"{META}clientCapabilities" in meta):
        return error(-32602, "_meta needs a protocol version and the client's capabilities")
    if version not in MODERN:
        supported = [*MODERN, *LEGACY]
        return error(-32022, "Unsupported protocol version", supported=supported, requested=version)
    return None
