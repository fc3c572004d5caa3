"""Places that no grant can open."""

import os
import re
import sys
import tempfile
from pathlib import Path

from sfiles.access.paths import within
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
        self._own = {real(place): "LM Studio's own" for place in lmstudio_places()}
        self._own[data.root] = "sfiles' own data"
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
        places = {real(place): True for place in system}
        places |= {real(place): False for place in ordinary}
        self._deepest_first = sorted(places.items(), key=lambda place: -len(place[0].parts))

    @property
    def folders(self) -> list[Path]:
        """The roots of what is closed. Ask `why_closed` about a path: some hold open folders."""
        return [*self._own, *(place for place, closed in self._deepest_first if closed)]

    def why_closed(self, path: Path) -> str:
        """Completes "That is ...", or is empty for an ordinary place."""
        for place, owner in self._own.items():
            if within(path, place):
                return f"{owner} folder"
        for place, closed in self._deepest_first:
            if within(path, place):
                return "a system folder" if closed else ""
        return ""

    def why_not_grantable(self, folder: Path) -> str:
        # /mnt/c is a Windows drive as Linux sees it there.
        if folder == folder.parent or re.fullmatch(r"/mnt/[a-z]", str(folder)):
            return "a whole drive"
        if within(self._home, folder):
            return "the home folder" if within(folder, self._home) else "above the home folder"
        return "a system folder" if folder in self._holders else self.why_closed(folder)
