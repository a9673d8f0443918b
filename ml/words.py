"""Comparing what people write, in any script, without regard to case, accents or punctuation."""

import re
import unicodedata
from functools import lru_cache

# The accents of Latin, Greek and Cyrillic, the optional vowels of Hebrew and Arabic, and
# apostrophes. The marks of other scripts make other letters, so they stay.
_IGNORED = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670\u0640'’`ʼ]")
# Letters whose accent Unicode does not take apart.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | {"&": " and "}
)
_LAST_ARTICLE = re.compile(r"(?i)(.+), (the|an?|l[ae]s?|l['’]|der|die|das|el|los|il)")


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Plain words, with a space between them. Text that has no word keeps its signs."""
    letters = _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN)
    words = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in letters).split()
    return unicodedata.normalize("NFC", " ".join(words or text.split()))


def article_first(title: str) -> str:
    """Catalogues write The Road as "Road, The"."""
    if not (match := _LAST_ARTICLE.fullmatch(title)):
        return title
    return f"{match[2]}{' ' * match[2].isalpha()}{match[1]}"


def title_key(title: str) -> str:
    return fold(article_first(title))


def value_key(value: str) -> str:
    """As `fold`, but signs are kept, since 12 and 12+, or A and A-, are different values."""
    letters = _IGNORED.sub("", unicodedata.normalize("NFKD", value).casefold())
    return " ".join(letters.split())
