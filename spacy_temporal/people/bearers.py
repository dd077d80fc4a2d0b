"""A name that a text uses again and again means one person, whoever else bears it.

A life of Ann Lee calls her "Ann" throughout, and names her aunt Ann Roe in full for that reason.
"""

from collections import Counter
from collections.abc import Sequence

from .naming import FITS, Name, compare

_MIN_USES = 3
_FIRST_NAMED = 2  # A text names its subject before it names their namesakes.


def usual_bearers(names: Sequence[Name], fullest: dict[Name, Name]) -> dict[Name, Name]:
    """Map each much-used name to its bearer's fullest. `names` has every use, in order."""
    uses = Counter(name for name in names if name.words)
    weights = Counter(fullest[name] for name in names if len(name.words) > 1)
    found = {}
    for name in (name for name, n in uses.items() if n >= _MIN_USES):
        fuller = [full for full in weights if len(full.words) > len(name.words)]
        bearers = [full for full in fuller if compare(name, full) == FITS]
        if len(bearers) < 2 or name.titles not in ((), ("mr",)):  # "Mrs Lee" may be any Lee's wife.
            found[name] = fullest[name]
        elif uses[name] > max(weights[full] for full in bearers):
            scores = {full: weights[full] for full in bearers}
            scores[bearers[0]] *= _FIRST_NAMED
            found[name] = max(bearers, key=scores.__getitem__)
    return found
