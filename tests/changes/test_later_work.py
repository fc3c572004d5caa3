"""Undo takes out a change's own lines, and leaves whatever was done since."""

import random

import pytest

from sfiles.changes.merge import Overlap, reverted
from sfiles.changes.workspace import Sides
from tests.rig import write


def edited(chance, lines, mark):
    """A few lines added, replaced or removed. Each new line is unlike any other."""
    lines = list(lines)
    for count in range(chance.randint(1, 3)):
        at = chance.randint(0, len(lines))
        new = [f"{mark} {count}.{n}" for n in range(chance.randint(0, 2))]
        lines[at : at + chance.randint(0, 2)] = new
    return lines


@pytest.mark.parametrize("has_repeats", [False, True])
def test_undo_around_random_later_edits_never_loses_one(tmp_path, has_repeats):
    chance, merged = random.Random(16), 0
    for _ in range(600):
        encoding, end = (
            chance.choice(["utf-8", "utf-8-sig", "utf-16"]),
            chance.choice(["\n", "\r\n"]),
        )
        last = chance.choice(["", end])
        before = [f"é {n}" if chance.random() > has_repeats / 2 else "}" for n in range(14)]
        after = edited(chance, before, "ours")
        now = edited(chance, after, "theirs")
        old, new, found = ((end.join(x) + last).encode(encoding) for x in (before, after, now))
        try:
            result = reverted(Sides(tmp_path, old, new), found)
        except Overlap:
            continue
        merged += 1
        lines = result.decode(encoding).splitlines()
        assert result == (end.join(lines) + last).encode(encoding)
        # Later lines stay in order, later removals stay removed, and its own work is gone.
        kept = [line for line in now if line != "}" and not line.startswith("ours")]
        assert [line for line in lines if line in kept] == kept
        assert set(lines) - {"}"} == set(kept) | (set(before) - set(after) - {"}"})
        assert lines.count("}") == now.count("}") + before.count("}") - after.count("}")
        originals = [line for line in lines if line.startswith("é")]
        assert originals == sorted(originals, key=before.index)
    assert merged > 300


async def test_the_bytes_around_it_stay_and_an_overlap_shows_both(desk, shop):
    file = write(shop / "a.txt", b"caf\xe9 au lait\r\none\r\ntwo\r\nthree")
    await desk.do(f"apply {await desk.edit(file, 'two', 'deux')}")
    write(file, b"caf\xe9 au lait\r\none\r\nzwei\r\nthree")
    said = await desk.cannot("undo")
    assert all(line in said for line in ("-two", "+deux", "-deux", "+zwei"))
    write(file, b"top\ncaf\xe9 au lait\r\ndeux\r\nthree\r\nfour")
    await desk.do("undo")
    assert file.read_bytes() == b"top\ncaf\xe9 au lait\r\ntwo\r\nthree\r\nfour"
