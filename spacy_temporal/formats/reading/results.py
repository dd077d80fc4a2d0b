"""Read back what `--format jsonl` and `--format merged` wrote."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...decoding import open_text
from ...errors import TemporalError
from .integrity import check_merged, check_result
from .rows import parse_json

if TYPE_CHECKING:
    from ...collection.correcting import Corrections
    from ...collection.merged import Collection

Json = dict[str, Any]

SCHEMA = Path(__file__).parents[1] / "result.schema.json"
MERGED_SCHEMA = SCHEMA.with_name("merged.schema.json")


@cache
def _validator(schema: Path) -> Any:
    from jsonschema_rs import Draft202012Validator

    return Draft202012Validator(json.loads(schema.read_text(encoding="utf-8")))


def _is_merged(found: Json) -> bool:
    return "documents" in found and "text" not in found


def _parse(line: str) -> Json:
    try:
        if isinstance(found := parse_json(line), dict):
            return found
    except TemporalError:
        raise
    except ValueError:
        pass
    raise TemporalError(
        "This is no result, nor any JSON object. Name a file that `analyze --format jsonl` wrote."
    )


def _checked(found: Json, may_be_merged: bool) -> Json:
    is_merged = _is_merged(found)
    if is_merged and not may_be_merged:
        raise TemporalError(
            "This is a merged collection, which has no texts. Name a file that `analyze --format "
            "jsonl` wrote."
        )
    try:
        if fault := next(
            _validator(MERGED_SCHEMA if is_merged else SCHEMA).iter_errors(found), None
        ):
            raise ValueError(" ".join([*map(str, fault.instance_path), fault.message[:100]]))
        (check_merged if is_merged else check_result)(found)
    except ValueError as error:
        raise TemporalError(
            f"This is no result ({error}). Name a file that `analyze --format jsonl` wrote."
        ) from error
    return found


def read_results(paths: Iterable[Path], may_be_merged: bool = False) -> Iterator[tuple[str, Json]]:
    for path in paths:
        number = 0
        try:
            with path.open("rb") as file:
                for number, line in enumerate(open_text(file), start=1):  # noqa: B007
                    if text := line.strip().lstrip("\ufeff"):  # Joined files keep their BOMs.
                        yield str(path), _checked(_parse(text), may_be_merged)
        except OSError as error:
            raise TemporalError(
                f"Cannot read {path} ({error.strerror}). Check the path."
            ) from error
        except TemporalError as error:
            raise TemporalError(f"{path}:{number or 1}: {error}") from error


def read_collection(paths: Sequence[Path], corrections: "Corrections | None") -> "Collection":
    """Join saved results, or take one merged collection as it is."""
    from ...collection.merged import Collection, collect

    found = (each for _, each in read_results(paths[:1], may_be_merged=True))
    first = next(found, None)
    if first and _is_merged(first):
        if corrections or paths[1:] or next(found, None):
            raise TemporalError(
                "A merged collection takes no corrections and no other results. Name the files "
                "that `analyze --format jsonl` wrote."
            )
        return Collection(first)
    rest = (each for _, each in read_results(paths[1:]))
    return collect(chain([first] if first else [], found, rest), corrections=corrections)
