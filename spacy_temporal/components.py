"""Registers every component. spaCy imports this module whenever it makes a pipeline.

A component's factory and its `Task` stand in a file named `pipe.py`, which is all it takes.
"""

from importlib import import_module
from pathlib import Path

_PACKAGE = Path(__file__).parent

import_module(".extensions", __package__)
for _path in sorted(_PACKAGE.rglob("pipe.py")):
    import_module("." + ".".join(_path.relative_to(_PACKAGE).with_suffix("").parts), __package__)
