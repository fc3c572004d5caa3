"""The first page of `search_in_files`."""

import pytest

from sfiles.search.definitions import defines
from tests.needs import wine_hides_dot_folders
from tests.rig import write


async def test_a_changelog_cannot_bury_the_source(desk, shop):
    write(shop / "CHANGELOG.md", "- mended total\n" * 300)
    for number in range(40):
        write(shop / "src" / f"use{number:02}.py", "total()\ntotal()\n")
    write(shop / "zz.py", "total()\n" * 5 + "def total():\n")
    reply = await desk.call("search_in_files", text="total")
    assert reply.split("\n")[1:3] == [
        'Matches 1-30 of 386 for "total"',
        "~/code/shop/zz.py (6 matches)",
    ]
    assert "6|def total():" in reply and "CHANGELOG.md (300 matches)" in reply
    assert all(f"use{number:02}.py (2" in reply for number in range(40))


async def test_a_definition_leads_among_more_files_than_are_counted(desk, shop, monkeypatch):
    monkeypatch.setattr("sfiles.search.tally._MOST_FILES", 3)
    for number in range(40):
        write(shop / f"{number}.js", "total()")
    write(shop / "zz.js", "export function total() {")
    pages = [await desk.call("search_in_files", text="total", page=page) for page in "12"]
    assert "zz.js" in pages[0].split("\n")[2] and "up to 11 more files" in pages[0]
    assert "".join(pages).count("1|") == 41


@pytest.mark.parametrize(
    ("rules_at", "rules"),
    [("", "tools/*"), ("", "/tools/**\n!tools/keep"), ("", "tools/"), ("tools", "*\n!.gitignore")],
)
async def test_a_named_folder_is_searched_though_git_ignores_it(desk, shop, rules_at, rules):
    write(shop / rules_at / ".gitignore", rules)
    write(shop / "tools" / "deep" / "a.sh", "needle")
    assert "No matches" in await desk.call("search_in_files", text="needle")
    for folder in ("tools", "tools/deep", "tools/deep/a.sh"):
        assert "1|needle" in await desk.call("search_in_files", text="needle", folder=folder)


@wine_hides_dot_folders
async def test_a_dot_folder_is_found_by_name_and_by_content(desk, shop):
    write(shop / ".github" / "workflows" / "ci.yml", "needle")
    assert "ci.yml" in await desk.call("find_files", query=".github/workflows/*.yml")
    assert "ci.yml" in await desk.call("search_in_files", text="needle")


def test_definitions_are_told_from_uses():
    definitions = """
        async def total(self):|export const total = () => 1|func (c *Cart) total() int {
        pub(crate) fn total(&self)|public static int total(List<Item> items) {|total(items) {
        class Total:|static int *total(struct cart *cart)|#define total 1
    """
    uses = """
        return total(x)|x = total(y)|if total(x) {|total(items);|def subtotal():|def total_of():
        the class total is high|import total|expect(total(1)).toBe(2)
    """
    for lines, expected in ((definitions, True), (uses, False)):
        for line in lines.strip().replace("\n", "|").split("|"):
            assert defines(line, "total") == expected, line
    assert defines("TOTAL = 5", "total") and not defines("    total = 5", "total")
