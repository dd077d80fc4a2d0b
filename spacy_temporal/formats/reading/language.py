"""Notice a text that is not English, on which the models give nonsense."""

import re

_SAMPLE = 3000  # Characters, from each of the start, the middle and the end.
_MIN_LETTERS = 25
# Common in English, and rare in the languages that share its alphabet.
_ENGLISH = frozenset(
    "the and of to that with from were have has this they she his her it not but you at by "
    "which would there their been".split()
)
_MIN_LEAD = 15.0  # In log odds. Names and logs put some other language a little ahead.


def language_warning(text: str) -> str | None:
    middle = len(text) // 2
    if len(text) > 3 * _SAMPLE:
        text = f"{text[:_SAMPLE]} {text[middle : middle + _SAMPLE]} {text[-_SAMPLE:]}"
    words = re.findall(r"[^\W\d_]+", text)
    # The identifier takes a second to load, so plain English never reaches it.
    if sum(word.lower() in _ENGLISH for word in words) >= 0.08 * len(words):
        return None
    common = " ".join(word for word in words if not word[0].isupper())
    if len(common) < _MIN_LETTERS:
        return None
    import py3langid

    ranking = py3langid.rank(common)
    language, score = ranking[0]
    if score - dict(ranking)["en"] < _MIN_LEAD:
        return None
    return (
        f"This does not look like English (perhaps {language!r}), so its result means little. "
        "Translate it, or name its encoding with --encoding if the letters are garbled."
    )
