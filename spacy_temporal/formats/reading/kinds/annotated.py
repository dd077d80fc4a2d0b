"""Read the text of TimeML and DocBin files."""

import zlib
from collections.abc import Iterator
from pathlib import Path

from ....errors import TemporalError
from ..records import MAX_BYTES, Fault, Options, Record, check_size
from ..sources import Source


def read_timeml_text(source: Source, options: Options) -> Iterator[Record]:
    from ..tml import read_timeml

    document = read_timeml(Path(source.name), source.read())
    yield Record(source.name, document.text, document.date)


def read_docbin(source: Source, options: Options) -> Iterator[Record | Fault]:
    """Take each Doc's text, date, id, events, author and title."""
    import spacy
    from spacy.tokens import DocBin

    from ....annotations.storage import EVENTS

    try:
        data = source.read()
        check_size(len(zlib.decompressobj().decompress(data, MAX_BYTES + 1)))
        docs = DocBin(store_user_data=True).from_bytes(data).get_docs(spacy.blank("en").vocab)
        for number, doc in enumerate(docs, start=1):
            where = f"{source.name}:{number}"
            events = [(s.start_char, s.end_char, s.label_) for s in doc.spans.get(EVENTS, ())]
            try:
                yield Record(
                    where if doc._.document_id is None else doc._.document_id,
                    doc.text,
                    doc._.document_date,
                    doc._.document_meta or {},
                    events if EVENTS in doc.spans else None,
                    doc._.document_author,
                    doc._.document_title,
                )
            except TemporalError as error:
                yield Fault(where, str(error))
    except TemporalError:
        raise
    except (ValueError, KeyError, TypeError, zlib.error) as error:
        raise TemporalError(
            "This is no readable DocBin. Save it again with DocBin.to_disk."
        ) from error
