"""What a model's text may stand for, whether it is matched with names or with text."""

# A model types the first of each group for any of the others.
LOOK_ALIKES = ("'‘’‚‛′", '"“”„‟″', "-‐‑‒–—―−", " \xa0\u2002\u2003\u2007\u2009\u200a\u202f\u3000")
