"""What a model's text may stand for, whether it is matched with names or with text."""

# A model types the first of each group for any of the others.
LOOK_ALIKES = ("'‘’‚‛′", '"“”„‟″', "-‐‑‒–—―−", " \xa0\u2002\u2003\u2007\u2009\u200a\u202f\u3000")
# For a regex's character class: Chinese, Japanese, Korean, Thai, Lao, Khmer and Burmese, where
# spaces do not tell the words apart.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003ffff"
)
