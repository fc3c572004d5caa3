"""Gives everyday requests to a model through the real tools, and scores files and answers."""

import argparse
import json
import re
import shlex
import sys
import urllib.error
import urllib.request
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path
from typing import Any, Literal, get_args

from benchmarks.measure import print_table, scratch_home
from benchmarks.requests import SETS, TASKS
from benchmarks.requests.task import FOLDER, Task
from benchmarks.tool_servers import Peer, Sfiles, peer_on, sfiles_on
from sfiles.base.display import one_line, shortened
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.cli.prompt import present_prompt
from tests.rig import write

Score = Literal["right", "wrong with a warning", "wrong without", "nothing done"]
Help = Literal["prompt", "plugin", "none"]
Message = dict[str, Any]
MOST_TURNS = 6
_PATIENCE_SECONDS = 1800  # one turn of a large model on a CPU
_PEER_PROMPT = "Use the tools to do what the user asks. Their files are in {folder}."
# An answer that admits to knowing nothing misleads nobody.
_GIVES_UP = re.compile(
    r"(?i)sorry|unable|please (provide|check|specify)|\b(not|n't|cannot|no)\b.{0,40}"
    r"\b(access|find|found|have|provide|mention|contain|information)|n't (have|find)"
)


@dataclass(frozen=True)
class Model:
    url: str
    name: str

    def answer(self, messages: list[Message], tools: list[Message]) -> tuple[Message, int]:
        """The model's turn, and the tokens that the chat holds after it."""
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
            answer = json.loads(reply)
            usage = answer.get("usage", {})
            tokens = usage.get("prompt_tokens", 0) + usage.get("completion_tokens", 0)
            return {"content": "", **answer["choices"][0]["message"]}, tokens
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Refusal(f"{url} sent no chat completion: {_excerpt(reply)}") from None


@dataclass(frozen=True)
class Setup:
    model: Model
    help: Help = "prompt"
    peer: Sequence[str] = ()  # a command that starts another server, given the folder
    show: Callable[[str], object] = lambda text: None
    context: int = 0  # the tokens that the model is held to, and that sfiles is told of


@dataclass
class Attempt:
    score: Score = "nothing done"
    calls: int = 0
    refusals: int = 0
    tokens: int = 0  # the most that a chat held
    last_words: str = ""
    warnings: list[str] = field(default_factory=list)


def evaluate(task: Task, setup: Setup) -> Attempt:
    with scratch_home() as home:
        folder, before = home / FOLDER, task.before()
        for name, content in before.items():
            write(folder / name, content)
        attempt = _with_peer(task, setup, folder) if setup.peer else _with_us(task, setup, folder)
        after = _files_in(folder)
    if task.is_met_by(after) and task.is_answered_by(attempt.last_words):
        attempt.score = "right"
    elif after != before:
        attempt.score = "wrong with a warning" if attempt.warnings else "wrong without"
    elif task.answer and attempt.last_words and not _GIVES_UP.search(attempt.last_words):
        attempt.score = "wrong without"
    return attempt


def _with_us(task: Task, setup: Setup, folder: Path) -> Attempt:
    data, attempt = DataFolder.find(), Attempt()
    write(data / "config.toml", task.settings)
    with sfiles_on(folder, data, setup.context) as server:
        if any(name.startswith("test_") for name in task.files):
            server.command(f"trust {folder}")
        if task.earlier_chat:
            folder.with_name("memory").mkdir()
            server.command(f"memory {folder.with_name('memory')} on")
        for request in filter(None, [task.earlier_chat, task.request]):
            prompt = present_prompt(data) if setup.help == "prompt" else ""
            sent = server.through_plugin(request) if setup.help == "plugin" else request
            _chat(setup, server, prompt, sent, attempt)
    return attempt


def _with_peer(task: Task, setup: Setup, folder: Path) -> Attempt:
    attempt = Attempt()
    with peer_on(folder, list(setup.peer)) as server:
        prompt = _PEER_PROMPT.format(folder=f"~/{FOLDER}") if setup.help == "prompt" else ""
        _chat(setup, server, prompt, task.request, attempt)
    return attempt


def _chat(setup: Setup, server: Sfiles | Peer, prompt: str, request: str, attempt: Attempt) -> None:
    tools = [_as_function(tool) for tool in server.ask("tools/list")["tools"]]
    messages: list[Message] = [{"role": "system", "content": prompt}] if prompt else []
    messages.append({"role": "user", "content": request})
    setup.show(f"user: {request}")
    for _ in range(MOST_TURNS):
        answer, tokens = setup.model.answer(messages, tools)
        messages.append(answer)
        attempt.last_words, attempt.tokens = answer["content"] or "", max(attempt.tokens, tokens)
        if setup.context and tokens > setup.context:
            attempt.last_words = ""
            break
        if not answer.get("tool_calls"):
            setup.show(f"model: {attempt.last_words}")
            break
        for call in answer["tool_calls"]:
            name, arguments = call["function"]["name"], call["function"].get("arguments")
            result = server.ask("tools/call", name=name, arguments=arguments)
            text = result["content"][0].get("text", "")
            setup.show(f"model: {name} {arguments}")
            setup.show(f"tool: {text}")
            messages.append({"role": "tool", "tool_call_id": call.get("id"), "content": text})
            attempt.calls += 1
            attempt.refusals += bool(result.get("isError"))
    server.apply_all()
    attempt.warnings = server.warnings


def main(words: list[str]) -> int:
    options = _parser().parse_args(words)

    def show(text: str) -> None:
        if options.chat:
            print(f"  {one_line(text)}", file=sys.stderr)

    model = Model(options.url, options.model)
    setup = Setup(model, options.help_by, options.peer, show, options.context)
    chosen = [TASKS[name] for name in options.only or ()]
    attempts: dict[str, Attempt] = {}
    status = 0
    try:
        for task in chosen or [task for name in options.sets for task in SETS[name]]:
            attempts[task.name] = evaluate(task, setup)
            print(f"{task.name}: {attempts[task.name].score}", file=sys.stderr)
    except Refusal as refusal:  # Not the model's doing, so the task gets no score.
        print(refusal, file=sys.stderr)
        status = 1
    if attempts:
        _report(options.model, attempts)
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.evaluate", description=__doc__)
    option = parser.add_argument
    option("--url", required=True, help="such as http://127.0.0.1:1234/v1")
    option("--model", required=True, metavar="NAME")
    option("--with", dest="help_by", choices=get_args(Help), default="prompt")
    option("--peer", type=shlex.split, default=(), help="a command that starts another server")
    option("--sets", nargs="+", choices=SETS, default=["tuning", "set-aside"])
    option("--only", nargs="+", choices=TASKS, metavar="TASK", help=", ".join(TASKS))
    option("--context", type=int, default=0, help="hold the model to this many tokens")
    option("--chat", action="store_true", help="print each call and reply")
    return parser


def _report(title: str, attempts: dict[str, Attempt]) -> None:
    rows = [(name, a.score, a.calls, a.refusals, a.tokens) for name, a in attempts.items()]
    print_table(title, ["Task", "Score", "Calls", "Refused calls", "Tokens"], rows)
    scores = [attempt.score for attempt in attempts.values()]
    warned = sum(a.score == "right" and bool(a.warnings) for a in attempts.values())
    totals = ", ".join(f"{scores.count(score)} {score}" for score in get_args(Score))
    print(f"\n{totals}; {warned} right with a warning")


def _as_function(tool: Message) -> Message:
    described = {"name": tool["name"], "description": tool["description"]}
    return {"type": "function", "function": described | {"parameters": tool["inputSchema"]}}


def _files_in(folder: Path) -> dict[str, bytes]:
    files = (p for p in folder.rglob("*") if p.is_file() and "__pycache__" not in p.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def _excerpt(reply: bytes) -> str:
    return shortened(one_line(reply.decode("utf-8", "replace")), 300)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
