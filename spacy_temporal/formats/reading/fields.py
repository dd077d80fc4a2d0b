"""From a row's or a JSON object's fields to a record."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ...errors import TemporalError
from .dates import as_moment, read_date
from .draft import plain
from .records import Options, Record

__all__ = ["UNUSED_DATES", "find_column", "find_text", "make_record", "read_date"]

UNUSED_DATES = "No use is made of the dates in"
_NAMES = {
    "text": ("text", "body", "content", "article", "document", "message", "fulltext", "transcript"),
    "date": ("date", "documentdate", "published", "publicationdate", "created", "datetime"),
    "id": ("id", "documentid", "docid"),
}
# These count only where none of those is found, and the earliest here wins.
_LIKELY = {
    "text": "description narrative entry notes note summary details comment comments event".split(),
    "date": (
        "createdat publishedat sentat postedat datecreated datepublished datesent dateposted "
        "createddate publisheddate publishdate sentdate posteddate createdon pubdate creationdate "
        "createdutc datewritten entrydate reportdate letterdate sent posted timestamp dated "
        "eventdate when"
    ).split(),
    "author": "author writer sender from byline authorname writtenby".split(),
    "title": "title subject headline".split(),
}
_FILE_OR_ADDRESS = re.compile(
    r"https?://\S+|[^\n]{1,200}\.(pdf|docx?|txt|rtf|odt|html?|xml|eml|msg|jpe?g|png|tiff?)", re.I
)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def find_column(kind: str, names: Iterable[str], options: Options) -> str | None:
    """Return the name of the text, date, id or author field, in any case and spacing."""
    chosen = getattr(options, f"{kind}_column", None)
    wanted = [_plain(chosen)] if chosen else _NAMES.get(kind, ())
    found = [name for name in names if _plain(name) in wanted]
    exact = [name for name in found if _plain(name) == kind]
    if chosen in found or len(found) == 1 or (len(exact) == 1 and kind != "text"):
        return chosen if chosen in found else (exact or found)[0]
    if found:
        raise _either(kind, found)
    return None


def _either(kind: str, names: list[str]) -> TemporalError:
    return TemporalError(
        f"The {kind} may be in {' or '.join(map(repr, names))}. Settle it with --{kind}-column."
    )


def _likely(kind: str, names: Iterable[str]) -> list[str]:
    by_plain = {_plain(name): name for name in names}
    return [by_plain[name] for name in _LIKELY[kind] if name in by_plain]


def find_text(fields: Mapping[str, Any], options: Options) -> str | None:
    """Return the name of the text field. One that holds a file's name or an address is not it."""
    if options.text_column:
        return find_column("text", fields, options)
    names = [
        name
        for name, value in fields.items()
        if _plain(name) == "text" or not _FILE_OR_ADDRESS.fullmatch(str(value)[:300])
    ]
    if name := find_column("text", names, options):
        return name
    if len(likely := _likely("text", names)) > 1:
        raise _either("text", likely)
    return likely[0] if likely else None


def _named(kind: str, fields: Mapping[str, Any], options: Options) -> str | None:
    name = find_column(kind, fields, options)
    if name is None and (chosen := getattr(options, f"{kind}_column", None)):
        raise TemporalError(
            f"There is no field {chosen!r}. Give --{kind}-column one of {list(fields)}."
        )
    return name


def _words(kind: str, fields: Mapping[str, Any], options: Options) -> str | None:
    name = _named(kind, fields, options)
    for value in map(fields.get, [name] if name else _likely(kind, fields)):
        value = value.get("name") if isinstance(value, dict) else value
        if isinstance(value, str) and value.strip():
            return plain(value).strip()
    return None


def _take_date(fields: dict[str, Any], options: Options) -> tuple[str | None, list[str]]:
    """Return the date, and warnings. A field that is only likely to be it stays, and may be bad."""
    date, used, warnings = None, _named("date", fields, options), []
    if used:
        date = read_date(fields.pop(used), options.day_first)
    elif used := next(iter(_likely("date", fields)), None):
        try:
            date = read_date(fields[used], options.day_first)
        except TemporalError as error:
            warnings.append(f"The field {used!r} gave no date. {error}")
    return date, warnings + [
        f"{UNUSED_DATES} {name!r}. To date the documents by them, give --date-column."
        for name, value in fields.items()
        if name != used and isinstance(value, str) and as_moment(value) and not options.date_column
    ]


def as_json_values(row: dict[str, Any]) -> dict[str, Any]:
    """Arrow gives dates, bytes, NaN and numpy's numbers, which JSON does not have."""
    text = json.dumps(row, default=lambda x: x.tolist() if hasattr(x, "tolist") else str(x))
    return json.loads(text, parse_constant=lambda _: None)


def make_record(fields: dict[str, Any], where: str, options: Options) -> Record:
    """The fields other than text, date and id become the record's `meta`."""
    fields = dict(fields)
    # A JSON object with the documented field needs no flag, whatever else it holds.
    name = "text" if "text" in fields and not options.text_column else find_text(fields, options)
    text = fields.pop(name) if name else None
    if not isinstance(text, str):
        raise TemporalError(
            f'The record has no "{options.text_column or "text"}" string. Put the document in '
            "that field, or name its field with --text-column."
        )
    identity = fields.pop(name) if (name := _named("id", fields, options)) else None
    date, warnings = _take_date(fields, options)
    return Record(
        where if identity in (None, "") else identity,
        text,
        date,
        fields,
        author=_words("author", fields, options),
        title=_words("title", fields, options),
        warnings=warnings,
    )
