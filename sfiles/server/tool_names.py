"""Other names for a tool: those that models make up, and those that are not listed."""

import re

from sfiles.server.listing import PLAIN
from sfiles.server.tools import TOOLS

# In lower case and without underscores, as for arguments.
_MADE_UP = {
    "search": "searchfiles searchfile searchtext find findfile grep lookup",
    "read_file": "read readtextfile readdocument openfile viewfile",
    "list_folder": "listfiles listdirectory listdir ls",
    "edit_file": "edit replace replacetext replaceinfile replaceline strreplace updatefile",
    "set_value": "setproperty setsetting setcell changevalue updatevalue",
    "add_line": "append appendline appendtofile insertline addtext",
    "remove_line": "deleteline removetext",
    "rename_everywhere": "rename replaceall replaceeverywhere",
    "create_file": "writefile newfile makefile savefile",
    "copy_file": "copy duplicatefile",
    "query_table": "query querycsv",
    "propose_move": "move movefile movefiles renamefile",
    "propose_delete": "deletefile removefile",
    "propose_folder": "createfolder createdirectory mkdir",
}
_LISTED_INSTEAD = {
    "propose_edit": "edit_file",
    "propose_new_file": "create_file",
    "propose_cells": "set_value",
    "copy_files": "copy_file",
    "find_files": "search",
    "search_in_files": "search",
}
# Not as part of a path.
_UNLISTED = re.compile(rf"(?<=[ (])(?:{'|'.join(_LISTED_INSTEAD)})(?=[ ,]|\.?$)")


def tool_meant(name: str) -> str:
    """The name itself if no tool fits."""
    plain = re.sub(r"[\s_-]", "", name).lower()
    fits = (t for t in TOOLS if plain in (t.replace("_", ""), *_MADE_UP.get(t, "").split()))
    return next(fits, name)


def in_listed_names(advice: str, called: str) -> str:
    """A model that calls the plain tools is pointed to plain tools."""
    if called not in PLAIN:
        return advice
    return _UNLISTED.sub(lambda found: _LISTED_INSTEAD[found[0]], advice)
