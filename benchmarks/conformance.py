"""Runs the MCP conformance suite and the MCP Inspector against a scratch `sfiles serve`."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.measure import print_table, scratch_home
from sfiles.base import endpoint
from sfiles.base.display import one_line, shortened
from sfiles.base.locations import DataFolder
from tests.rig import SFILES, Served

_VERSIONS = {"conformance": "0.1.16", "inspector": "2.12.0"}
# The others need resources, prompts, logging, sessions or the suite's own fixture tools.
_SCENARIOS = [
    "server-initialize",
    "ping",
    "tools-list",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
]
Row = tuple[str, str, str]  # what was run, the check, the result


@contextmanager
def adding_token(url: str, token: str) -> Iterator[str]:
    """A loopback proxy for the suite, which sends no token. Yields the URL to use instead.

    Only its own address is translated, so that any other Host or Origin meets the server's check.
    """
    server = urlsplit(url).netloc

    class Handler(BaseHTTPRequestHandler):
        def forward(self) -> None:
            translated = {own: server, f"http://{own}": f"http://{server}"}
            headers = {name: translated.get(value, value) for name, value in self.headers.items()}
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with closing(HTTPConnection(server, timeout=60)) as connection:
                connection.request(
                    self.command, self.path, body, headers | {"Authorization": f"Bearer {token}"}
                )
                response = connection.getresponse()
                self.send_response_only(response.status)
                for name, value in response.getheaders():
                    if name.lower() != "transfer-encoding":
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(response.read())

        do_GET = do_POST = do_DELETE = forward

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        own = f"127.0.0.1:{proxy.server_port}"
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield url.replace(server, own)
        finally:
            proxy.shutdown()


def _scenarios(suite: list[str], url: str, home: Path) -> Iterator[Row]:
    for scenario in _SCENARIOS:
        saved = home / scenario
        done = _run([*suite, "server", "--url", url, "--scenario", scenario, "-o", str(saved)])
        checks = [c for file in saved.rglob("checks.json") for c in json.loads(file.read_bytes())]
        if not checks:
            yield scenario, "", _failed(done.stderr)
        for check in checks:
            said = check.get("errorMessage") or check.get("details", {}).get("message", "")
            results = {"SUCCESS": "passed", "WARNING": f"warning: {said}"}
            yield scenario, check["id"], results.get(check["status"], _failed(said))


def _inspections(inspector: list[str], url: str, token: str, project: Path) -> Iterator[Row]:
    data = {"SFILES_HOME": os.environ["SFILES_HOME"]}
    servers = {
        "http": {"type": "http", "url": url, "headers": {"Authorization": f"Bearer {token}"}},
        "bridge": {"command": SFILES[0], "args": [*SFILES[1:], "bridge"], "env": data},
    }
    config = project.with_name("inspector.json")
    config.write_text(json.dumps({"mcpServers": servers}), encoding="utf-8")
    for server, era in product(servers, ["legacy", "auto", "modern"]):
        file = project / f"{server}-{era}.txt"
        file.write_bytes("größe 日本\r\n".encode())
        edit = {"file": file.name, "old_text": "日本", "new_text": "😀"}
        checks = {
            "list tools, strictly": (["--method", "tools/list", "--strict"], "readOnlyHint", True),
            "read": (_call("read_file", {"file": file.name}), "1|größe 日本", True),
            "propose": (_call("edit_file", edit), "Proposal #", True),
            "be refused": (_call("read_file", {"file": "absent.txt"}), "does not exist", False),
        }
        target = ["--cli", "--config", str(config), "--server", server, "--protocol-era", era]
        for check, (words, expected, succeeds) in checks.items():
            done = _run([*inspector, *target, *words])
            is_right = expected in done.stdout and (done.returncode == 0) == succeeds
            result = "passed" if is_right else _failed(done.stderr + done.stdout)
            yield f"Inspector, {server}, {era}", check, result


def _call(tool: str, arguments: dict[str, str]) -> list[str]:
    sent = json.dumps(arguments)
    return ["--method", "tools/call", "--tool-name", tool, "--tool-args-json", sent]


def _run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, encoding="utf-8", input="", timeout=180)


def _failed(output: str) -> str:
    return f"FAILED: {shortened(one_line(output), 200)}"


def _install(folder: Path) -> dict[str, list[str]]:
    """The command for each package, run by Node itself so that no shell reads the arguments."""
    node, npm = shutil.which("node"), shutil.which("npm")
    if not (node and npm) or int(_run([node, "--version"]).stdout[1:].split(".")[0]) < 22:
        raise SystemExit("This needs Node 22 or later, with npm, on the PATH.")
    packages = [f"@modelcontextprotocol/{name}@{version}" for name, version in _VERSIONS.items()]
    install = [npm, "install", "--silent", "--ignore-scripts", "--no-audit", "--prefix"]
    if subprocess.run([*install, str(folder), *packages]).returncode:
        raise SystemExit(f"npm could not install {' and '.join(packages)}.")
    commands = {}
    for name in _VERSIONS:
        package = folder / "node_modules" / "@modelcontextprotocol" / name
        script = json.loads((package / "package.json").read_bytes())["bin"][name]
        commands[name] = [node, str(package / script)]
    return commands


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.conformance", description=__doc__)
    parser.add_argument("folder", type=Path, help="where npm may install the two packages")
    commands = _install(parser.parse_args(words).folder.resolve())
    with scratch_home() as home:
        project = home / "shop"
        project.mkdir()
        with Served(data := DataFolder.find(), project, "--port", "0"):
            url, token = endpoint.running_url(data), endpoint.token(data, "model")
            assert url
            with adding_token(url, token) as open_url:
                rows = list(_scenarios(commands["conformance"], open_url, home))
            rows += _inspections(commands["inspector"], url, token, project)
    title = ", ".join(f"{name} {version}" for name, version in _VERSIONS.items())
    print_table(title, ["Run", "Check", "Result"], rows)
    return int(any(result.startswith("FAILED") for _, _, result in rows))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
