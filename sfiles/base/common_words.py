"""Words that say nothing of what is sought. In a few files, their rarity cannot tell."""

from collections.abc import Sequence

from sfiles.base.folding import folded_text

# Without accents, as a search compares them.
_ENGLISH = """
a about all am an and any are as at be been by can could did do does file files find for from
get give had has have how i if in into is it its know look many me much my need of on or our please
s say says search should show so some t tell than that the their them there these they this to up
us was we were what whats when where which who whom whose why will with would you your
"""
_OTHERS = (
    """
    am an auf aus bei bitte das datei dem den der des die du ein eine einem einen einer es fur habe
    haben hat ich im in ist kann lautet mein meine meinem meinen meiner meines mir mit muss nach
    oder sie sind steht und uns unser unsere viel viele vom von wann war warum was welche welchem
    welcher welches wer wie wir wird wo zu zum zur
    """,
    """
    a ai au aux avec c ce ces cette combien comment d dans de des du elle en est et fichier il j je
    l la le les ma me mes moi mon nos notre nous ou par pour pourquoi qu quand que quel quelle
    quelles quels qui quoi se sont sur un une vous y
    """,
    """
    a al archivo como con cual cuales cuando cuanta cuantas cuanto cuantos de del donde el en es
    esta hay la las lo los me mi mis o para por que quien se son su tengo tiene un una y yo
    """,
    """
    a al che chi ci come con cosa da dei del della di dove e gli ho i il in l la le lo mi mia mio
    nel nella o per qual quale quando quanti quanto si sono su un una
    """,
    """
    a ao arquivo as com como da das de do dos e em esta eu meu minha na no o onde os ou para por
    quais qual quando quanto quantos que quem sao se tem um uma
    """,
    """
    aan bestand dat de die een en heb heeft het hoe hoeveel ik in is met mijn naar of onze op staat
    te van voor waar wanneer wat we welk welke wie zijn
    """,
    """
    co czy dla do gdzie i ile jak jaka jaki jakie jest kiedy kto mam moj moja moje na o od sa sie w
    z
    """,
    """
    а в во где для до и из или к как какая какие какое какои когда кто ли меня мне мои моя на о от
    по с сколько у что это я
    """,
)
_LANGUAGES = [frozenset(words.split()) for words in (_ENGLISH, *_OTHERS)]


def common_among(words: Sequence[str]) -> frozenset[str]:
    """Those of the language that fits best, since German's `hat` and `war` mean much in English."""
    best = max(_LANGUAGES, key=lambda language: len(language.intersection(words)))
    return best if len(best.intersection(words)) > 1 else _LANGUAGES[0]


def telling_words(text: str) -> str:
    """`tax return` for `Where is my tax return?`."""
    words = [word.strip("?!.,:;¿") for word in folded_text(text).split()]
    common = common_among(words)
    return " ".join(word for word in words if word not in common)
