"""For modules that load before the first frame, where compiling their patterns is felt."""

import re
from typing import AnyStr, cast


class _Lazy:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        member = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, member)  # so that this runs only once for it
        return member


def lazy_regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Compiled at its first use. Call its own methods: `re`'s functions do not take it."""
    return cast(re.Pattern[AnyStr], _Lazy(pattern, flags))
