"""The last step of every text for the model: add the news, clean it, and hold it to the limit."""

from contextlib import suppress
from dataclasses import dataclass, replace

from sfiles.actions.config import Config
from sfiles.actions.model.call import Reply
from sfiles.actions.news import Bulletin, NewsQueue
from sfiles.base.display import visible
from sfiles.base.refusal import Refusal

_PRIVACY_LINE = "privacy: local"  # heads any text that holds a file's content
_CUT = "\n[cut: the reply was too long]"


@dataclass(eq=False, repr=False)
class Outgoing:
    news: NewsQueue
    config: Config

    def room_for_body(self) -> int:
        """What is left of `reply_chars` beside the news that waits just now."""
        pending = self.news.peek(self._news_room(), self._news_room())
        return self.config.settings.reply_chars - len(pending.text) - len(_PRIVACY_LINE) - 2

    def finished(self, reply: Reply, *, heading: str = "", uses_up_news: bool = True) -> Reply:
        """News that does not fit waits its turn."""
        limit, body = self.config.settings.reply_chars, visible(reply.text)
        room = (
            limit - len(_PRIVACY_LINE) - sum(len(part) + 1 for part in (heading, body) if part) - 1
        )
        bulletin, gather = Bulletin(), self.news.take if uses_up_news else self.news.peek
        with suppress(Refusal):  # With a full disk the news waits, and the rest still goes out.
            bulletin = gather(self._news_room(), min(self._news_room(), room), reply.tells)
        if not (body or bulletin.text):
            return reply
        is_private = reply.is_private or bulletin.is_private
        # A refusal says first what went wrong.
        first, _, rest = body.partition("\n") if reply.is_error else ("", "", body)
        lines = [heading, visible(bulletin.text), first, _PRIVACY_LINE if is_private else "", rest]
        return replace(
            reply, text=cut("\n".join(filter(None, lines)), limit), is_private=is_private
        )

    def _news_room(self) -> int:
        return min(self.config.settings.reply_chars // 2, self.config.settings.reply_chars - 330)


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - len(_CUT)] + _CUT
