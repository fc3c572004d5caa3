"""What the demo's client does. It reaches the server over HTTP, as the bridge does."""

import asyncio
from pathlib import Path

from sfiles.actions.context import Context
from sfiles.actions.user import deciding
from sfiles.base import endpoint
from sfiles.checks.shell import shell_command
from sfiles.cli.demo.project import BASKET, CHECK

_SHOP, _PAPERS = "~/code/shop", "~/Documents/papers"
_FORM = f"{_PAPERS}/library-card.pdf"
_COUNT = "Count each item as often as it was bought"
_LATER = "Move out a month later"
_WELCOME = "This is a demo on scratch files, and a script plays the model. Try a, u, and 1 to 5."
_TEST = """\
from src.cart import Cart


def test_three_cups_cost_three_times_as_much() -> None:
    cart = Cart()
    cart.add("cup", 8, count=3)
    assert cart.total() == 24
"""
_NEW_BASKET = (
    BASKET.replace(
        '  return "EUR " + amount;',
        '  const money = { style: "currency", currency };\n'
        '  return amount.toLocaleString("en", money);',
    )
    .replace("formatPrice(amount)", "formatPrice(amount, currency)")
    .replace("formatPrice(item.price)", 'formatPrice(item.total, "EUR")')
    .replace("false", "!cart.items.length")
)
_OPENING: list[tuple[str, dict[str, str]]] = [
    ("read_file", {"path": f"{_SHOP}/README.md"}),
    ("propose_edit", {"path": f"{_SHOP}/README.md", "old_text": "smal", "new_text": "small"}),
]
_CALLS: list[tuple[str, dict[str, str]]] = [
    ("read_file", {"path": f"{_SHOP}/src/cart.py"}),
    (
        "propose_edit",
        {
            "path": f"{_SHOP}/src/cart.py",
            "old_text": "        return sum(item.price for item in self.items)",
            "new_text": "        prices = (item.price * item.count for item in self.items)\n"
            "        return round(sum(prices), 2)",
            "why": _COUNT,
        },
    ),
    ("search_in_files", {"text": "total", "folder": _SHOP}),
    ("read_file", {"path": f"{_SHOP}/web/basket.js"}),
    (
        "propose_edit",
        {
            "path": f"{_SHOP}/web/basket.js",
            "old_text": BASKET,
            "new_text": _NEW_BASKET,
            "why": _COUNT,
        },
    ),
    ("propose_new_file", {"path": f"{_SHOP}/tests/test_cart.py", "content": _TEST, "why": _COUNT}),
    ("read_file", {"path": f"{_SHOP}/.env"}),
    ("run_command", {"command": CHECK, "folder": _SHOP}),
    ("read_file", {"path": f"{_PAPERS}/notice.docx"}),
    (
        "propose_edit",
        {
            "path": f"{_PAPERS}/notice.docx",
            "old_text": "31 March",
            "new_text": "30 April",
            "why": _LATER,
        },
    ),
    (
        "propose_cells",
        {"path": f"{_PAPERS}/budget.xlsx", "cells": "C2: 910\nC4: 180", "why": _LATER},
    ),
    (
        "propose_move",
        {
            "source": "~/Downloads/invoice-*",
            "destination": f"{_PAPERS}/invoices",
            "why": "File the invoices",
        },
    ),
    ("read_form", {"path": _FORM}),
    (
        "fill_form",
        {
            "path": _FORM,
            "answers": "1: Zoë Example\n2: 1 Tea Lane\n3: Αθήνα",
            "why": "Apply for a library card",
        },
    ),
    (
        "write_handoff",
        {
            "goal": "Make the cart count each item as often as it was bought.",
            "tried": "Rounding each price alone, which still lost cents in the sum.",
            "next_step": "Once the edit is applied, run check.py again.",
            "folder": _SHOP,
        },
    ),
    ("list_folder", {"path": "~/Documents/tax"}),
]


async def play(ctx: Context) -> None:
    ctx.events.publish("notice", _WELCOME)
    await propose(ctx, pause=0.7)
    while ctx.queue.waiting:
        await call(ctx, "list_proposals", {"wait": "true"})
        await asyncio.sleep(0.2)


async def propose(ctx: Context, pause: float) -> None:
    for tool, arguments in _OPENING:
        await call(ctx, tool, arguments)
    await asyncio.to_thread(_set_the_scene, ctx)
    for tool, arguments in _CALLS:
        await call(ctx, tool, arguments)
        await asyncio.sleep(pause)


def _set_the_scene(ctx: Context) -> None:
    """The demo stands in for the user twice, so that History and Checks have something to show."""
    for proposal in ctx.queue.waiting:
        deciding.apply(ctx, proposal.number)
    shop = ctx.gate.check(Path(_SHOP).expanduser())
    ctx.launcher.start(shell_command(CHECK, shop, (), ()))


async def call(ctx: Context, tool: str, arguments: dict[str, str]) -> None:
    """The reply is dropped: a refusal shows in Activity, as a model's would."""
    params = {"name": tool, "arguments": arguments}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    headers = {"X-Sfiles-Client": "Demo client"}
    await asyncio.to_thread(endpoint.post, ctx.data, "model", message, headers)
