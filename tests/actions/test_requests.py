import json

import pytest

from sfiles.actions.user import folders
from sfiles.base.refusal import Refusal
from tests.rig import write


def decide_by_hand(data, folder, access):
    with (data / "folders.toml").open("a", encoding="utf-8") as file:
        file.write(f'\n[[folder]]\npath = {json.dumps(str(folder))}\naccess = "{access}"\n')


@pytest.mark.parametrize("access", ["deny", "read", "write"])
@pytest.mark.parametrize("decided", ["papers", "papers/tax"])
async def test_a_later_decision_ends_a_request(desk, data, home, decided, access):
    file = write(home / "papers" / "tax" / "a.txt", "a")
    await desk.refused("read_file", path=str(file))
    (request,) = desk.ctx.requests
    decide_by_hand(data, home / decided, access)
    with pytest.raises(Refusal, match="no longer open"):  # even before the app has looked again
        folders.answer(desk.ctx, request, True)
    assert desk.ctx.gate.rules.governing(file).access == access
    assert ("tax is now granted" in await desk.call("list_proposals")) == (access != "deny")


async def test_a_revoke_ends_a_request_and_other_decisions_leave_it(desk, data, shop, home):
    (inner := shop / "inner").mkdir()
    (home / "other").mkdir()
    await desk.do("grant shop read")
    desk.ctx.requests.ask_for_folder(inner, "Deny it", "deny")
    decide_by_hand(data, home / "other", "deny")
    await desk.do("grant shop /files trust shop")
    assert len(desk.ctx.requests) == 1
    await desk.do("revoke shop")
    assert not desk.ctx.requests
