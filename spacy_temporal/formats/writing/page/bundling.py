"""Join the page's modules into one script, so that nobody needs Node to make a page.

The modules keep to named imports and exports of constants and functions, with no cycles.
"""

import re
from functools import cache
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|function) (\w+))", re.MULTILINE)


@cache
def bundled_script(entry: Path) -> str:
    names: dict[Path, str] = {}
    modules: list[str] = []

    def include(path: Path) -> str:
        if path not in names:
            source = _IMPORT.sub(
                lambda found: f"const {found[1]} = {include((path.parent / found[2]).resolve())};",
                path.read_text(encoding="utf-8"),
            )
            names[path] = f"module{len(names)}"
            body = f"{_EXPORT.sub('', source)}return {{ {', '.join(_EXPORT.findall(source))} }};"
            modules.append(f"// {path.name}\nconst {names[path]} = (() => {{\n{body}\n}})();\n")
        return names[path]

    include(entry)
    return f'"use strict";\n{"".join(modules)}'
