import subprocess
import sys

import pytest

from sfiles.actions.user import amending
from sfiles.base.refusal import Refusal
from tests.rig import write

GAP = "-\r\n" * 10


async def test_a_hunk_can_be_left_out_and_the_model_is_told(desk, shop):
    file = write(shop / "a.txt", f"é cat\r\n{GAP}cat\r\n".encode("utf-16"))
    await desk.edit(file, "cat", "dog", replace_all=True)
    await desk.edit(file, "é dog", "é wolf")
    with pytest.raises(Refusal, match="Nothing would be left"):
        amending.leave_out(desk.ctx, 1, {0, 1})
    assert amending.leave_out(desk.ctx, 1, {0}).number == 3
    assert "replaced" in await desk.cannot("apply 1")
    await desk.do("apply 3")
    assert file.read_bytes() == f"é cat\r\n{GAP}dog\r\n".encode("utf-16")
    assert "amended" in await desk.cannot("apply 2")
    told = await desk.call("list_folder")
    assert "own version of #1" in told and "+dog" in told


async def test_the_editor_works_on_a_scratch_copy(desk, shop, home, monkeypatch):
    editor = write(home / "my editor.py", "import sys; open(sys.argv[1], 'ab').write(b'mine\\n')")
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{editor}"')
    await desk.propose("propose_new_file", path="a.txt", content="theirs\n")
    scratch = amending.open_scratch(desk.ctx, 1)
    amending.close_scratch(desk.ctx, scratch, subprocess.call(scratch.command))
    assert not (shop / "a.txt").exists() and not scratch.file.exists()
    await desk.do("apply 2")
    assert (shop / "a.txt").read_bytes() == b"theirs\nmine\n"


async def test_typing_is_kept_if_the_proposal_went_meanwhile(desk, shop, monkeypatch):
    monkeypatch.setenv("EDITOR", sys.executable)
    await desk.edit(write(shop / "a.txt", "old"), "old", "new")
    scratch = amending.open_scratch(desk.ctx, 1)
    write(scratch.file, "an hour's work")
    await desk.do("reject 1")
    with pytest.raises(Refusal, match="Your text is in"):
        amending.close_scratch(desk.ctx, scratch, 0)
    assert scratch.file.read_bytes() == b"an hour's work"
