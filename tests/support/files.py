"""Make files of each kind, in code."""

import io
import struct
import zipfile
import zlib
from email.message import EmailMessage
from itertools import pairwise

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "table", "style")
)


def sections(record, kind=None):
    own = (each for each in record.sections if kind in (None, each.kind))
    return [(record.text[each.start : each.end], each.date, each.author) for each in own]


def pages(record):
    return [(label, record.text[start:end].strip()) for start, end, label in record.pages]


def archive(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return data.getvalue()


def pdf(contents, *, trailer="", packed=False):
    """Each page is a stream of operators, or a list of (x, y, text) or (x, y, text, size)."""
    font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>>>"  # Its 0xAE is "fi".
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(contents)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(contents)}>>",
    ]
    for page in contents:
        if isinstance(page, list):
            page = "".join(
                f"BT /F {(*size, 10)[0]} Tf {x} {y} Td ({text}) Tj ET\n"
                for x, y, text, *size in page
            )
        page = page if packed else zlib.compress(page.encode("latin-1"))
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<<{font}>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(page)}/Filter/FlateDecode>>"
            f"stream\n{page.decode('latin-1')}\nendstream",
        ]
    text, offsets = "%PDF-1.4\n", []
    for number, body in enumerate(objects, start=1):
        offsets.append(f"{len(text):010} 00000 n \n")
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    return (
        f"{text}xref\n0 {size}\n0000000000 65535 f \n{''.join(offsets)}trailer\n"
        f"<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(text)}\n%%EOF\n"
    ).encode("latin-1")


def run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


def word(body, notes="", namespace=WORD):
    links = '<Relationships xmlns="urn:links">{}</Relationships>'
    link = '<Relationship Type="urn:kinds/{}" Target="{}"/>'
    body = f"<w:body>{body}</w:body>"
    own = link.format("footnotes", "notes.xml") + link.format("styles", "missing.xml")
    return archive(
        {
            "_rels/.rels": links.format(link.format("officeDocument", "/word/main.xml")),
            "word/_rels/main.xml.rels": links.format(own),
            "word/main.xml": f'<w:document xmlns:w="{namespace}">{body}</w:document>',
            "word/notes.xml": f'<w:footnotes xmlns:w="{namespace}">{notes}</w:footnotes>',
        }
    )


def opendocument(kind, body, styles=""):
    content = (
        f"<office:document-content {_ODF}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>"
    )
    mime = f"application/vnd.oasis.opendocument.{kind}"
    return archive({"mimetype": mime, "content.xml": content, "META-INF/manifest.xml": "<a/>"})


def _ods_cell(value):
    if isinstance(value, str):
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
    return f'<table:table-cell office:value-type="date" office:date-value="{value}"/>'


def workbook(suffix, sheets):
    """`sheets` has the rows of each, whose cells are strings and dates."""
    data = io.BytesIO()
    if suffix == "ods":
        row = "<table:table-row>{}</table:table-row>"
        tables = (
            f'<table:table table:name="{name}">'
            + "".join(row.format("".join(map(_ods_cell, cells))) for cells in rows)
            + "</table:table>"
            for name, rows in sheets.items()
        )
        return opendocument("spreadsheet", "".join(tables))
    if suffix == "xls":
        import xlwt

        book = xlwt.Workbook()
        add, day = book.add_sheet, xlwt.easyxf(num_format_str="DD/MM/YYYY")
    else:
        import xlsxwriter

        book = xlsxwriter.Workbook(data, {"in_memory": True})
        add, day = book.add_worksheet, book.add_format({"num_format": "dd/mm/yyyy"})
    for name, rows in sheets.items():
        sheet = add(name)
        for y, cells in enumerate(rows):
            for x, cell in enumerate(cells):
                sheet.write(y, x, cell, *[day] * (not isinstance(cell, str)))
    book.save(data) if suffix == "xls" else book.close()
    return data.getvalue()


def letter(body, subtype="plain", sender="Edda Lund <edda@example.org>", day="7 Jun 2022"):
    message = EmailMessage()
    message["From"], message["Date"], message["Subject"] = sender, f"{day} 23:30 -0800", "Tides"
    message.set_content(body, subtype)
    return message


def outlook(strings):
    """A compound file of one storage, with a stream for each string property, by its id."""
    entries = b"".join(struct.pack("<HHIQ", 0x1F, key, 6, 0) for key in strings)
    streams = {"__properties_version1.0": bytes(32) + entries} | {
        f"__substg1.0_{key:04X}001F": text.encode("utf-16-le") for key, text in strings.items()
    }
    end, free = 2**32 - 2, 2**32 - 1

    def entry(name, kind, right, child, start, size):
        name = f"{name}\0".encode("utf-16-le")
        return struct.pack(
            "<64sHBBIII36xIQ", name, len(name), kind, 1, free, right, child, start, size
        )

    def chain(start, length):
        return [*range(start + 1, start + length), end]

    def padded(data, size=512):
        return data + bytes(-len(data) % size)

    def table(numbers):
        return struct.pack("<128I", *numbers, *[free] * (128 - len(numbers)))

    small, small_table, directory = b"", [], b""
    for number, (name, data) in enumerate(streams.items(), start=1):
        right = number + 1 if number < len(streams) else free
        directory += entry(name, 2, right, free, len(small) // 64, len(data))
        small_table += chain(len(small) // 64, len(padded(data, 64)) // 64)
        small += padded(data, 64)
    first = 2 + len(padded(bytes(128) + directory)) // 512
    directory = padded(entry("Root Entry", 5, free, 1, first, len(small)) + directory)
    bounds = [1, 2, first, first + len(padded(small)) // 512]
    sectors = [end - 1, *(n for a, b in pairwise(bounds) for n in chain(a, b - a))]
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H6x9I109I", 62, 3, 0xFFFE, 9, 6, 0, 1, 2, 0, 4096, 1, 1, end, 0, 0, *[free] * 108
    )
    return header + table(sectors) + table(small_table) + directory + padded(small)
