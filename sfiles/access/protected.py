"""Places that no grant can open."""

import os
import re
import sys
import tempfile
from pathlib import Path

from sfiles.access.paths import folded, within
from sfiles.base.locations import DataFolder, lmstudio_places, real

_POSIX_SYSTEM = (
    "/bin /boot /dev /etc /lib /lib32 /lib64 /libx32 /proc /run /sbin /snap /sys /usr /var "
    "/System /Library /Applications"
)
_POSIX_OPEN = "/var/tmp /var/www /var/folders /run/media /dev/shm /usr/local/src /usr/src/app"
_POSIX_HOLDERS = "/home /Users /mnt /media /Volumes /opt /private /run/media /var/folders"
_WINDOWS_SYSTEM = ("SYSTEMROOT", "PROGRAMFILES", "PROGRAMFILES(X86)", "PROGRAMDATA")


class Protected:
    def __init__(self, data: DataFolder) -> None:
        self._home = home = real(Path.home())
        own = {real(place): "LM Studio's own folder" for place in lmstudio_places()}
        own[data.root] = "sfiles' own data folder"
        if sys.platform == "win32":
            system = [os.environ[name] for name in _WINDOWS_SYSTEM if name in os.environ]
            ordinary, holders = [], [home.anchor + "Users"]
        else:
            system, ordinary = _POSIX_SYSTEM.split(), _POSIX_OPEN.split()
            holders = _POSIX_HOLDERS.split()
        self._holders = {real(place) for place in holders}
        library = home / "Library"
        system.append(str(library if sys.platform == "darwin" else home / "AppData"))
        ordinary += [str(library / "Mobile Documents"), str(library / "CloudStorage")]
        ordinary += [str(home), tempfile.gettempdir()]
        places = {real(place): "a system folder" for place in system}
        places |= {real(place): "" for place in ordinary}
        deepest_first = sorted(places.items(), key=lambda place: -len(place[0].parts))
        # The first that holds a path decides. Its last name rules out most paths at once.
        self._places = [
            (folded(place.parts[-1]), place, why) for place, why in (*own.items(), *deepest_first)
        ]

    @property
    def folders(self) -> list[Path]:
        """The roots of what is closed. Ask `why_closed` about a path: some hold open folders."""
        return [place for _, place, why in self._places if why]

    def why_closed(self, path: Path) -> str:
        """Completes "That is ...", or is empty for an ordinary place."""
        names = set(map(folded, path.parts))
        for name, place, why in self._places:
            if name in names and within(path, place):
                return why
        return ""

    def why_not_grantable(self, folder: Path) -> str:
        # /mnt/c is a Windows drive as Linux sees it there.
        if folder == folder.parent or re.fullmatch(r"/mnt/[a-z]", str(folder)):
            return "a whole drive"
        if within(self._home, folder):
            return "the home folder" if within(folder, self._home) else "above the home folder"
        return "a system folder" if folder in self._holders else self.why_closed(folder)
