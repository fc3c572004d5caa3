"""The last step of every text for the model: add the news, clean it, and hold it to the limit."""

from contextlib import suppress
from dataclasses import replace

from sfiles.actions import news
from sfiles.actions.context import Context
from sfiles.actions.model.call import Reply
from sfiles.base.display import visible
from sfiles.base.refusal import Refusal

_PRIVACY_LINE = "privacy: local"  # heads any text that holds a file's content
_CUT = "\n[cut: the reply was too long]"


def room_for_body(ctx: Context) -> int:
    """What is left of `reply_chars` beside the news that waits just now."""
    pending = news.peek(ctx, _news_room(ctx), _news_room(ctx))
    return ctx.settings.reply_chars - len(pending.text) - len(_PRIVACY_LINE) - 2


def finished(ctx: Context, reply: Reply, *, heading: str = "", uses_up_news: bool = True) -> Reply:
    """News that does not fit waits its turn."""
    limit, body = ctx.settings.reply_chars, visible(reply.text)
    room = limit - len(_PRIVACY_LINE) - sum(len(part) + 1 for part in (heading, body) if part) - 1
    bulletin, gather = news.Bulletin(), news.take if uses_up_news else news.peek
    with suppress(Refusal):  # With a full disk the news waits, and the rest still goes out.
        bulletin = gather(ctx, _news_room(ctx), min(_news_room(ctx), room), reply.tells)
    if not (body or bulletin.text):
        return reply
    is_private = reply.is_private or bulletin.is_private
    lines = [heading, visible(bulletin.text), _PRIVACY_LINE * is_private, body]
    return replace(reply, text=cut("\n".join(filter(None, lines)), limit), is_private=is_private)


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - len(_CUT)] + _CUT


def _news_room(ctx: Context) -> int:
    return min(ctx.settings.reply_chars // 2, ctx.settings.reply_chars - 330)
