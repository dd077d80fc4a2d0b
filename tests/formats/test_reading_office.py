"""Word, OpenDocument, RTF and PDF."""

import textwrap

import pytest
from support import files
from support.files import run

ROWS = [
    ("2 June 1861\n\nIt sank.", "1861-06-02", None),
    ("It rose.\n\n4 July 1870", "1870-07-04", None),
]
CELLS = [text.split("\n\n") for text, _, _ in ROWS]
TEXT = "He left in 1912 on the 4th.\n\n" + "\n\n".join(row[0] for row in ROWS) + "\n\nOr in 1913."
LEFT = "The first column tells how the ferry left the quay at dawn and was seen no more until"
RIGHT = "the second column found it lying on a bank of sand a long way up the coast in June."


def table(row, cell):
    return "".join(row.format("".join(map(cell.format, cells))) for cells in CELLS)


def word(namespace):
    raised = '<w:vertAlign w:val="superscript"/>'
    runs = [
        run("He left in 1912"),
        run("3", raised),
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
        run(" Hidden.", "<w:vanish/>"),
        run(" Struck.", "<w:strike/>"),
        f"<w:del>{run(' Deleted.')}</w:del>",
        "<w:ins>" + run(" on the 4", '<w:vanish w:val="0"/>') + "</w:ins>",
        run("th", raised),
        run("."),
    ]
    rows = table("<w:tr>{}</w:tr>", f"<w:tc><w:p>{run('{}')}</w:p></w:tc>")
    notes = "".join(
        f'<w:footnote w:id="{key}"><w:p>{run(text)}</w:p></w:footnote>'
        for key, text in [(1, "Never cited."), (2, "Or in 1913.")]
    )
    return files.word(f"<w:p>{''.join(runs)}</w:p><w:tbl>{rows}</w:tbl>", notes, namespace)


def opendocument():
    rows = table(
        "<table:table-row>{}</table:table-row>",
        "<table:table-cell><text:p>{}</text:p></table:table-cell>",
    )
    return files.opendocument(
        "text",
        "<text:tracked-changes><text:p>Deleted.</text:p></text:tracked-changes>"
        '<text:p>He<text:s/>left in 1912<text:span text:style-name="up">3</text:span>'
        "<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Or in 1913."
        "</text:p></text:note-body></text:note><office:annotation><text:p>Check.</text:p>"
        f"</office:annotation> on the 4th.</text:p><table:table>{rows}</table:table>",
        '<style:style style:name="up"><style:text-properties style:text-position="super 58%"/>'
        "</style:style>",
    )


def rtf():
    return (
        r"{\rtf1\ansi He left in 1912{\super 3}{\footnote\pard {\i Or} in 1913.}{\v  Hidden.}"
        r" on the 4{\super th}.\par " + table("\\trowd\\cellx90 {}\\row ", "{}\\cell ") + "}"
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.docx", word(files.WORD)),
        ("strict.docx", word("http://purl.oclc.org/ooxml/wordprocessingml/main")),
        ("a.odt", opendocument()),
        ("a.rtf", rtf()),
    ],
    ids=["docx", "strict", "odt", "rtf"],
)
def test_a_document_gives_what_is_seen_with_its_rows_and_footnotes(load, name, content):
    (record,) = load(name, content)
    assert record.text == TEXT
    assert files.sections(record, "row") == ROWS
    assert files.pages(record)[-1] == ("footnote 1", "Or in 1913.")


def test_words_headings_and_merged_cells_date_what_is_under_them(load, tmp_path):
    import docx

    document = docx.Document()
    document.core_properties.title = "Log"
    document.add_heading("Sunday, 2 June 1861", 2)
    document.add_paragraph("Rain.")
    document.add_heading("Later", 1)
    grid = document.add_table(2, 2)
    grid.cell(0, 0).merge(grid.cell(1, 0)).text = "4 July 1870"
    grid.cell(0, 1).text, grid.cell(1, 1).text = "Sun.", "Wind."
    document.save(tmp_path / "a.docx")
    (record,) = load("a.docx")
    assert [(text[-5:], date) for text, date, _ in files.sections(record) if date] == [
        ("Rain.", "1861-06-02"),
        ("\nSun.", "1870-07-04"),
        ("Wind.", "1870-07-04"),
    ]
    assert (record.title, record.author) == ("Log", None)


def column(text, x, top=700, width=36):
    return [(x, top - 12 * n, line) for n, line in enumerate(textwrap.wrap(text, width))]


@pytest.mark.parametrize("key", [None, lambda line: -line[1], lambda line: -line[0]])
def test_a_pdfs_columns_are_read_in_turn_however_they_were_drawn(load, key):
    lines = [(150, 740, "The loss of the ferry", 16), *column(LEFT, 72), *column(RIGHT, 250)]
    (record,) = load("a.pdf", files.pdf([sorted(lines, key=key) if key else lines]))
    assert record.text == f"The loss of the ferry\n\n{LEFT} {RIGHT}"


def test_a_pdf_loses_its_running_heads_and_keeps_its_pages(load):
    bodies = [
        [
            (72, 700, "The \xaerst mate, who was a rather ill-"),
            (72, 688, "timed man, left the quay and de-"),
        ],
        [(72, 700, "parted for the north in 1912"), (183, 704, "3", 6), (186, 700, ".")],
        [(72, 700, "Nobody saw him again.")],
    ]
    pages = [
        [(72, 760, "Harbour Board, 9 May 2001"), *body, (300, 40, f"Page {n + 7} of 9")]
        for n, body in enumerate(bodies)
    ]
    (record,) = load("a.pdf", files.pdf(pages))
    assert files.pages(record) == [
        ("p. 1", "The first mate, who was a rather ill-timed man, left the quay and de"),
        ("p. 2", "parted for the north in 1912."),
        ("p. 3", "Nobody saw him again."),
    ]
    assert "departed" in record.text


def test_the_day_at_the_top_of_each_page_of_a_diary_is_kept(load):
    pages = [[(72, 760, f"{n} June 1861"), (72, 700, f"Rain {'again ' * n}.")] for n in (1, 2, 3)]
    assert load("a.pdf", files.pdf(pages))[0].text.count("June 1861") == 3


def test_a_pdfs_table_is_read_by_rows(load):
    lines = [
        (72, 700, "2 June 1861"),
        *column(LEFT, 200),
        (72, 664, "4 July 1870"),
        (200, 664, "It rose."),
    ]
    (record,) = load("a.pdf", files.pdf([lines]))
    assert files.sections(record, "row") == [
        (f"2 June 1861\n\n{LEFT}", "1861-06-02", None),
        ("4 July 1870\n\nIt rose.", "1870-07-04", None),
    ]


def test_a_justified_line_with_wide_spaces_is_no_row(load):
    lines = "(The ferry left the quay at dawn and) Tj T* 14 Tw (was never seen again by) Tj T* 0 Tw"
    (record,) = load("a.pdf", files.pdf([f"BT /F 10 Tf 12 TL 72 700 Td {lines} (anyone.) Tj ET"]))
    assert record.text == "The ferry left the quay at dawn and was never seen again by anyone."


def test_a_page_on_its_side_is_read_and_a_watermark_is_not(load):
    page = "BT /F 10 Tf 0 1 -1 0 99 72 Tm (It sank in) Tj 0 -12 Td (the bay.) Tj ET "
    page += "BT /F 60 Tf .7 .7 -.7 .7 200 200 Tm (DRAFT) Tj ET"
    assert load("a.pdf", files.pdf([page]))[0].text == "It sank in the bay."


def test_a_scan_or_a_locked_pdf_says_how_to_convert_it(load):
    scan = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
    assert "ocrmypdf" in load("a.pdf", files.pdf([scan]))[0].message
    (record,) = load("b.pdf", files.pdf([[(72, 700, "It sank.")], scan]))
    assert "not read: 2." in record.warnings[0]
    key = "a" * 32
    lock = f"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({key})/U({key})>>"
    assert "qpdf --decrypt" in load("c.pdf", files.pdf([scan], trailer=lock))[0].message
