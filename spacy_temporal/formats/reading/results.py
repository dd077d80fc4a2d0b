"""Read back the results that `--format jsonl` wrote."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...errors import TemporalError
from .decoding import open_text
from .rows import parse_object, read_lines

SCHEMA = Path(__file__).parents[1] / "result.schema.json"


def read_results(paths: Iterable[Path]) -> Iterator[tuple[str, dict[str, Any]]]:
    from jsonschema import Draft202012Validator

    validator = Draft202012Validator(json.loads(SCHEMA.read_text(encoding="utf-8")))
    for path in paths:
        number = 0
        try:
            with path.open("rb") as file:
                for number, line in enumerate(read_lines(open_text(file)), start=1):  # noqa: B007
                    if line.strip():
                        result = parse_object(line)
                        if fault := next(validator.iter_errors(result), None):
                            raise TemporalError(
                                f"This is no result ({fault.message[:100]}). Name a file that "
                                "`analyze --format jsonl` wrote."
                            )
                        yield str(path), result
        except TemporalError as error:
            raise TemporalError(f"{path}:{number or 1}: {error}") from error
