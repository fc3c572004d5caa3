"""A stand-in for LM Studio's local API, on a loopback port that its settings file names."""

import asyncio
import json
from contextlib import asynccontextmanager

from tests.rig import write


def listed(name="Wren 3B", context=4096, **more):
    return {
        "type": "llm",
        "key": name.lower(),
        "display_name": name,
        "params_string": "3B",
        "size_bytes": 1_900_000_000,
        "max_context_length": 262_144,
        "capabilities": {"vision": False, "trained_for_tool_use": True},
        "loaded_instances": [{"id": "a", "config": {"context_length": context}}] if context else [],
    } | more


class Api:
    """`answers` holds each route's JSON or bytes. While `status` is None it never answers."""

    def __init__(self):
        self.answers, self.status, self.asked = {}, "200 OK", []

    def load(self, *models):
        self.answers = {"/api/v1/models": {"models": list(models)}}

    async def answer(self, reader, writer):
        self.asked.append(route := (await reader.readuntil(b"\r\n\r\n")).split()[1].decode())
        if self.status:
            body = self.answers.get(route, {"error": "Unexpected endpoint or method."})
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            writer.write(f"HTTP/1.0 {self.status}\r\n\r\n".encode() + body)
        else:
            await reader.read()
        writer.close()


@asynccontextmanager
async def serving_api(home):
    api = Api()
    async with await asyncio.start_server(api.answer, "127.0.0.1", 0) as server:
        api.settings = home / ".lmstudio" / ".internal" / "http-server-config.json"
        write(api.settings, json.dumps({"port": server.sockets[0].getsockname()[1]}))
        yield api
