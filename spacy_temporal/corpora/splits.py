"""The one split by document that serves every task."""

import hashlib
from collections.abc import Collection, Iterable

SPLITS = ("train", "dev", "test")

TBDENSE_DEV = frozenset(
    {
        "APW19980227.0487",
        "CNN19980223.1130.0960",
        "NYT19980212.0019",
        "PRI19980216.2000.0170",
        "ed980111.1130.0089",
    }
)
TBDENSE_TEST = frozenset(
    {
        "APW19980227.0489",
        "APW19980227.0494",
        "APW19980308.0201",
        "APW19980418.0210",
        "CNN19980126.1600.1104",
        "CNN19980213.2130.0155",
        "NYT19980402.0453",
        "PRI19980115.2000.0186",
        "PRI19980306.2000.1675",
    }
)

# A tenth, not TEMPLATE's fifth: TB-Dense's 14 held-out documents are already lost to training.
_MATRES_DEV_SHARE = 0.1
# It stands whole inside APW20000115.0209, a training document, and so cannot be dev data.
_REPEATED = {"APW20000107.0088"}


def _lot(name: str) -> float:
    """Map a name to [0, 1), the same on every machine."""
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]) / 2**64


def by_lot(names: Iterable[str]) -> list[str]:
    """Shuffle names, the same way on every machine. The first few are a fixed sample."""
    return sorted(names, key=_lot)


def split_timeml(
    training: Iterable[str], platinum: Iterable[str], tbdense: Collection[str]
) -> dict[str, str]:
    """Give each TempEval-3 document its file: `train`, or `dev/` or `test/` and a benchmark."""
    free = sorted((name for name in training if name not in tbdense), key=_lot)
    n_dev = max(1, round(len(free) * _MATRES_DEV_SHARE))
    parts = dict.fromkeys([*free, *tbdense], "train")
    parts.update(dict.fromkeys(set(free[:n_dev]) - _REPEATED, "dev/matres"))
    parts.update(dict.fromkeys(platinum, "test/matres"))
    parts.update(dict.fromkeys(TBDENSE_DEV & set(tbdense), "dev/tbdense"))
    parts.update(dict.fromkeys(TBDENSE_TEST & set(tbdense), "test/tbdense"))
    return parts


def split_wikiwars(names: Iterable[str]) -> dict[str, str]:
    """Set 6 of WikiWars's documents aside as test and 3 as dev."""
    ranked = enumerate(sorted(names, key=_lot))
    return {name: "test" if n < 6 else "dev" if n < 9 else "train" for n, name in ranked}


def split_own(texts: Iterable[str]) -> dict[str, str]:
    """Give dev and test a tenth each, and at least one. Copies of a text stay together."""
    ranked = sorted(set(texts), key=_lot)
    n_held = max(1, len(ranked) // 10)
    return {text: SPLITS[max(0, 2 - n // n_held)] for n, text in enumerate(ranked)}


def split_by_name(name: str) -> str:
    """Split a corpus that has no split of its own: 70% train, 12% dev and 18% test."""
    lot = _lot(name)
    return "test" if lot < 0.18 else "dev" if lot < 0.30 else "train"
