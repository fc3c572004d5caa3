"""Gives small file tasks to a model through the real tools, and scores the bytes that result."""

import argparse
import json
import os
import sys
import urllib.error
import urllib.request
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from http.client import HTTPException
from pathlib import Path
from typing import Any, Literal, get_args

from benchmarks.measure import print_table, scratch_home
from benchmarks.tasks import PROJECT, TASKS, Task
from sfiles.actions.user import grammar
from sfiles.base import endpoint
from sfiles.base.display import one_line, shortened
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.cli import shell
from tests.rig import Served, write

Score = Literal["right", "refused", "wrong with a warning", "wrong without"]
Message = dict[str, Any]
MOST_TURNS = 8
_PATIENCE_SECONDS = 1800  # one turn of a large model on a CPU
# Everything proposed is applied unread, so the model must have no way to run anything.
_SETTINGS = "[tools]\nproject_commands = false\nshell = false\n"


@dataclass(frozen=True)
class Model:
    url: str
    name: str

    def answer(self, messages: list[Message], tools: list[Message]) -> Message:
        body = {"model": self.name, "messages": messages, "tools": tools, "temperature": 0}
        url = f"{self.url.rstrip('/')}/chat/completions"
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            request = urllib.request.Request(
                url, json.dumps(body).encode("ascii"), {"Content-Type": "application/json"}
            )
            with direct.open(request, timeout=_PATIENCE_SECONDS) as response:
                reply = response.read()
        except urllib.error.HTTPError as error:
            raise Refusal(f"{url} answered {error.code}: {_excerpt(error.read())}") from None
        except (OSError, HTTPException, ValueError) as error:
            raise Refusal(f"{url} did not answer: {error}.", "Check --url.") from None
        try:
            return {"content": "", **json.loads(reply)["choices"][0]["message"]}
        except (ValueError, LookupError, TypeError):
            raise Refusal(f"{url} sent no chat completion: {_excerpt(reply)}") from None


@dataclass
class Attempt:
    """One task's chat, with a user who applies every proposal at once, unread."""

    data: DataFolder
    show: Callable[[str], object]
    calls: int = 0
    refusals: int = 0
    warnings: list[str] = field(default_factory=list)

    def chat(self, model: Model, request: str) -> None:
        tools = [_as_function(tool) for tool in self._ask("tools/list")["tools"]]
        messages: list[Message] = [{"role": "user", "content": request}]
        self.show(f"user: {request}")
        for _ in range(MOST_TURNS):
            messages.append(answer := model.answer(messages, tools))
            if answer["content"]:
                self.show(f"model: {answer['content']}")
            if not answer.get("tool_calls"):
                return
            for call in answer["tool_calls"]:
                text = self._call(call["function"]["name"], call["function"].get("arguments"))
                messages.append({"role": "tool", "tool_call_id": call.get("id"), "content": text})

    def _call(self, name: str, arguments: object) -> str:
        self.show(f"model: {name} {arguments}")
        result = self._ask("tools/call", name=name, arguments=arguments)
        self.calls += 1
        self.refusals += bool(result.get("isError"))
        text: str = result["content"][0]["text"]
        self.show(f"sfiles: {text}")
        self._apply_all()
        return text

    def _ask(self, method: str, **params: object) -> Any:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        answer = endpoint.post(self.data, "model", request, {"MCP-Protocol-Version": "2025-06-18"})
        if "error" in answer:
            raise Refusal(f"sfiles did not take {method}: {answer['error']['message']}")
        return answer["result"]

    def _apply_all(self) -> None:
        for proposal in json.loads(self._command("status --json"))["waiting"]:
            self.warnings += proposal["warnings"]
            self._command(f"apply {proposal['number']}")

    def _command(self, line: str) -> str:
        orders = [asdict(order) for order in grammar.parse(line)]
        answer = shell.send(self.data, {"do": "orders", "orders": orders, "cwd": os.getcwd()})
        if answer["refused"]:
            raise Refusal(f"`sfiles {line}` failed: {answer['refused'][0]}")
        return "\n".join(answer["done"])


def evaluate(task: Task, model: Model, show: Callable[[str], object]) -> tuple[Score, Attempt]:
    with scratch_home() as home:
        project = home / PROJECT
        project.mkdir()
        for path, content in _placed(project, task.before).items():
            write(path, content)
        before = _files_in(home)
        data = DataFolder.find()
        write(data / "config.toml", _SETTINGS)
        with Served(data, project, "--port", "0"):
            attempt = Attempt(data, show)
            attempt.chat(model, task.request)
        after = _files_in(home)
    if after == before | _placed(project, task.after):
        return "right", attempt
    if after == before:
        return "refused", attempt
    return "wrong with a warning" if attempt.warnings else "wrong without", attempt


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.evaluate", description=__doc__)
    parser.add_argument("--url", required=True, help="such as http://127.0.0.1:1234/v1")
    parser.add_argument("--model", required=True, metavar="NAME")
    parser.add_argument("--only", nargs="+", choices=TASKS, metavar="TASK", help=", ".join(TASKS))
    parser.add_argument("--chat", action="store_true", help="print each call and reply")
    options = parser.parse_args(words)

    def show(text: str) -> None:
        if options.chat:
            print(f"  {one_line(text)}", file=sys.stderr)

    rows: list[tuple[str, Score, int, int]] = []
    status = 0
    try:
        for name in options.only or TASKS:
            score, attempt = evaluate(TASKS[name], Model(options.url, options.model), show)
            rows.append((name, score, attempt.calls, attempt.refusals))
            print(f"{name}: {score}", file=sys.stderr)
    except Refusal as refusal:  # Not the model's doing, so the task gets no score.
        print(refusal, file=sys.stderr)
        status = 1
    if rows:
        print_table(options.model, ["Task", "Score", "Calls", "Refused calls"], rows)
        scores = [score for _, score, _, _ in rows]
        print("\n" + ", ".join(f"{scores.count(score)} {score}" for score in get_args(Score)))
    return status


def _as_function(tool: Message) -> Message:
    described = {"name": tool["name"], "description": tool["description"]}
    return {"type": "function", "function": described | {"parameters": tool["inputSchema"]}}


def _placed(project: Path, files: dict[str, bytes]) -> dict[Path, bytes]:
    return {Path(os.path.normpath(project / name)): content for name, content in files.items()}


def _files_in(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def _excerpt(reply: bytes) -> str:
    return shortened(one_line(reply.decode("utf-8", "replace")), 300)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
