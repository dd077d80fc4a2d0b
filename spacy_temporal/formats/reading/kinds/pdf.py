"""Read a PDF's text, with the page of each stretch."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ....errors import TemporalError
from ..draft import Draft, plain
from ..records import Options, Record, check_length
from ..sources import Source
from ..wrapping import Joiner, ends_sentence
from .pdf_layout import drop_running_heads, in_reading_order
from .pdf_lines import read_rows
from .pdf_paragraphs import Line, Paragraph, find_paragraphs

MAX_PAGES = 10_000
_USE_OCR = "Add a layer of text with an OCR program, such as: ocrmypdf --skip-text in.pdf out.pdf"
_MADE_UP_TITLE = re.compile(r"untitled.*|microsoft \w+ - .*|.*\.\w{3,4}", re.I)


def _open(data: bytes) -> Any:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise TemporalError(
                "The PDF is locked. Save a copy with no password, for instance with: "
                "qpdf --decrypt --password=... in.pdf out.pdf"
            ) from error
        raise
    if len(document) > MAX_PAGES:
        raise TemporalError(f"The PDF is over the limit of {MAX_PAGES:,} pages. Split it.")
    return document


def _has_picture(page: Any) -> bool:
    from pypdfium2 import raw

    return next(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]), None) is not None


def _add_lines(draft: Draft, lines: list[Line], joiner: Joiner) -> None:
    texts = [plain(line.words.text) for line in lines]
    for number, (line, text) in enumerate(zip(lines, texts, strict=True)):
        mark = draft.mark()
        is_last = number == len(lines) - 1
        draft.add(
            text if is_last else joiner.lead_in(text, texts[number + 1]), "" if number else "\n\n"
        )
        draft.page(mark, line.page)


def _write(paragraphs: list[Paragraph], draft: Draft) -> None:
    lines = [line for each in paragraphs for cell in each.cells for line in cell]
    joiner = Joiner(plain("\n".join(line.words.text for line in lines)))
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[round(line.words.size)] += len(line.words.text)
    for each in paragraphs:
        mark, size, cells = draft.mark(), round(each.last.words.size), []
        is_short = len(each.cells) == len(each.cells[0]) == 1
        is_large = size > 1.15 * sizes.most_common(1)[0][0]
        if is_short and is_large and not ends_sentence(each.last.words.text):
            draft.heading(each.last.words.text, max(1000 - size, 1))
            draft.page(mark, each.last.page)
            continue
        for cell in each.cells:
            start = draft.mark()
            _add_lines(draft, cell, joiner)
            cells.append(draft.since(start))
        draft.row(mark, cells)


def read_pdf(source: Source, options: Options) -> Iterator[Record]:
    import pypdfium2

    draft, pages, labels, scans, n_characters = Draft(options), [], [], [], 0
    with _open(source.read()) as document:
        for index in range(len(document)):
            try:
                page = document[index]
                turned = read_rows(page)
            except pypdfium2.PdfiumError:
                draft.warnings.append(f"Page {index + 1} is damaged, and is left out.")
                continue
            n_own = sum(len(each.text) for rows in turned for row in rows for each in row)
            check_length(n_characters := n_characters + n_own)
            if n_own < 20 and _has_picture(page):  # A scan may be stamped with a number.
                scans.append(index + 1)
            page.close()
            pages.append(turned or [[]])
            labels.append(f"p. {document.get_page_label(index) or index + 1}")
        title = document.get_metadata_value("Title").strip()
    if not n_characters or len(scans) == len(pages):
        raise TemporalError(f"The PDF has no text, and is most likely a scan. {_USE_OCR}")
    if scans:
        shown = ", ".join(map(str, scans[:10])) + ", ..." * (len(scans) > 10)
        draft.warnings.append(f"Pages that are only pictures are not read: {shown}. {_USE_OCR}")
    bodies = drop_running_heads([turned[0] for turned in pages])
    blocks = [
        (block, label)
        for body, turned, label in zip(bodies, pages, labels, strict=True)
        for rows in (body, *turned[1:])
        for block in in_reading_order(rows)
    ]
    _write(find_paragraphs(blocks), draft)
    yield draft.record(
        source.name, title=None if _MADE_UP_TITLE.fullmatch(title) else title or None
    )
