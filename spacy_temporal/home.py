"""Where downloads, and models placed by hand, are kept."""

import os
from pathlib import Path

HOME_VARIABLE = "SPACY_TEMPORAL_HOME"


def home_folder() -> Path:
    """Return `$SPACY_TEMPORAL_HOME`, or `spacy-temporal` in the user's cache folder."""
    if chosen := os.environ.get(HOME_VARIABLE):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "spacy-temporal"
