"""What happened, when, in what order, and who was where: a spaCy plugin for English."""

import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import TemporalError

if TYPE_CHECKING:
    from .collection.merged import collect
    from .formats.writing.page import to_html
    from .pretrained.loading import load
    from .temprel.relating import relate

__version__ = "0.1.0"
__all__ = ["TemporalError", "collect", "load", "relate", "to_html"]

# spaCy takes seconds to import, so it waits until it is needed, and `--help` is quick.
_LAZY = {
    "collect": ".collection.merged",
    "load": ".pretrained.loading",
    "relate": ".temprel.relating",
    "to_html": ".formats.writing.page",
}

# Idle threads that spin make two runs on the same cores five times slower. OpenMP reads this once,
# when torch is first imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

if "spacy" in sys.modules:  # Otherwise the first pipeline sets the Doc extensions.
    import_module(".extensions", __name__)


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)
