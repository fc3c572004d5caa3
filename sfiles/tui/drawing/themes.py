"""The two themes of sfiles, and the named styles that any Textual theme yields."""

from rich.console import Console
from rich.style import Style
from rich.theme import Theme as RichTheme
from textual.color import Color
from textual.theme import Theme

DARK = Theme(
    "sfiles-dark",
    primary="#7cb0f5",
    secondary="#6fcfd0",
    accent="#c6a0f6",
    success="#8fd18a",
    warning="#ecc377",
    error="#f2858f",
    foreground="#d5dae5",
    background="#15181f",
    surface="#1d212b",
    panel="#272c39",
)
LIGHT = Theme(
    "sfiles-light",
    primary="#1b5fc1",
    secondary="#0b7078",
    accent="#7d3fc4",
    success="#1c7533",
    warning="#8f5b00",
    error="#c0283a",
    foreground="#23272f",
    background="#fcfcfa",
    surface="#f1f2f4",
    panel="#e4e7ec",
    dark=False,
)
OWN = {theme.name: theme for theme in (DARK, LIGHT)}
_COLOURS: dict[str, dict[str, str]] = {}

# Faint washes all turn black or grey among 256 colours, so these stand in: for dark, for light.
_COARSE = {
    "added": (22, 194),
    "removed": (52, 224),
    "added.word": (28, 157),
    "removed.word": (88, 217),
    "selected": (238, 189),
}


def colours_of(theme: Theme) -> dict[str, str]:
    """Kept, as they are slow to work out and both Textual and `styles_of` need them."""
    if theme.name not in _COLOURS:
        _COLOURS[theme.name] = theme.to_color_system().generate()
    return _COLOURS[theme.name]


def console_for(theme: Theme, no_color: bool, true_colour: bool) -> Console:
    """Text names its styles, and this console looks them up, so a new theme needs no new text."""
    styles = styles_of(theme, no_color)
    if not (true_colour or no_color):
        for name, (dark, light) in _COARSE.items():
            styles[name] = Style(bgcolor=f"color({dark if theme.dark else light})")
    return Console(theme=RichTheme(styles))


def styles_of(theme: Theme, no_color: bool) -> dict[str, Style]:
    variables = colours_of(theme)
    background, ink, primary, secondary, accent, good, warn, bad = (
        Color.parse(variables[name])
        for name in "background foreground primary secondary accent success warning error".split()  # noqa: SIM905
    )

    def pen(colour: Color, **more: bool) -> Style:
        # Some themes' colours are meant for backgrounds, and are too faint as text.
        is_faint = abs(colour.brightness - background.brightness) < 0.3
        chosen = colour.blend(ink, 0.4) if is_faint else colour
        return Style(color=chosen.rich_color, bold=more.get("bold"), italic=more.get("italic"))

    def wash(colour: Color, strength: float) -> Style:
        return Style(bgcolor=background.blend(colour, strength).rich_color)

    def badge(colour: Color) -> Style:
        return Style(color=background.rich_color, bgcolor=colour.rich_color, bold=True)

    muted = background.blend(ink, 0.62 if theme.dark else 0.7)
    green, red = Color.parse("#2ea84f"), Color.parse("#f0484f")
    emphasis = Style(bold=True, underline=True) if no_color else Style()
    return {
        "muted": pen(muted),
        "faint": Style(color=background.blend(ink, 0.4 if theme.dark else 0.5).rich_color),
        "strong": Style(bold=True),
        "plain": Style(),
        "quote": pen(secondary, italic=True),
        "key": pen(primary, bold=True),
        "info": pen(primary),
        "good": pen(good),
        "warn": pen(warn),
        "bad": pen(bad),
        "special": pen(accent),
        "selected": wash(primary, 0.18),
        "band": wash(ink, 0.07),
        "fold": wash(ink, 0.1) + pen(muted, italic=True),
        "warn.band": wash(warn, 0.16) + pen(warn),
        "bad.band": wash(bad, 0.16) + pen(bad, bold=True),
        "info.badge": badge(primary),
        "warn.badge": badge(warn),
        "added": wash(green, 0.15),
        "removed": wash(red, 0.14),
        "added.word": wash(green, 0.36) + emphasis,
        "removed.word": wash(red, 0.34) + emphasis,
        "syntax.keyword": pen(accent),
        "syntax.string": pen(good),
        "syntax.number": pen(warn),
        "syntax.function": pen(primary),
        "syntax.type": pen(secondary),
        "syntax.comment": pen(muted, italic=True),
    }
