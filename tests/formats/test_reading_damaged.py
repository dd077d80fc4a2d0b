"""Damaged files, and files past the limits."""

import io
import json
import random
import zipfile
import zlib
from datetime import date

import pytest
from support import corpora, files
from support.running import invoke

from spacy_temporal.formats.reading.records import Fault, Record

SHEETS = {"Log": [["date", "text"], [date(2021, 4, 3), "It sank."]]}
HTML = "<h1>2 June 1861</h1><table><tr><td>4 July 1870<td>It sank<sup>2</sup>.</table>"
REPLY = "On 1 Jun 2022 10:02, Olaf wrote:\n> I left.\n\nFrom: Ida\nSent: 1 May 2022\n\nIt sank."


def mail():
    message = files.letter(REPLY)
    message.add_alternative(HTML, "html")
    message.add_attachment("It sank.", filename="a.txt")
    return bytes(message)


SAMPLES = {
    "txt": lambda: (
        "It sank, and nobody saw it be-\nfore the dawn of 2 June 1861.\nDated: 1 May 1870"
    ),
    "chat.txt": lambda: "14/06/2022, 21:05 - Ida: It sank.\n15/06/2022, 08:00 - Olaf: Why?",
    "md": lambda: (
        "---\ndate: 2020-01-02\n---\n# Log\n1. It sank[^a].\n\n|a|b|\n|-|-|\n[^a]: <b>Or</b>"
    ),
    "html": lambda: f'<meta charset="utf-8"><meta name="date" content="2020-01-02">{HTML}',
    "mht": lambda: bytes(files.letter(HTML, "html")),
    "eml": mail,
    "mbox": lambda: (b"From a Tue Jun  7 23:30:00 2022\n" + mail()) * 2,
    "msg": lambda: files.outlook({0x37: "Tides", 0x1000: "It sank."}),
    "pdf": lambda: files.pdf([[(72, 700, "It sank.")], [(72, 700, "1 May"), (200, 700, "Rain.")]]),
    "docx": lambda: files.word(
        f"<w:tbl><w:tr><w:tc><w:p>{files.run('It sank.')}</w:p></w:tc></w:tr></w:tbl>"
    ),
    "odt": lambda: files.opendocument("text", '<text:h text:outline-level="2">It sank.</text:h>'),
    "rtf": lambda: r"{\rtf1\ansicpg1252 It sank\'92{\footnote Or \u233?}\par a\cell b\cell\row}",
    "xlsx": lambda: files.workbook("xlsx", SHEETS),
    "xls": lambda: files.workbook("xls", SHEETS),
    "ods": lambda: files.workbook("ods", SHEETS),
    "csv": lambda: 'date,text\n2021-04-03,"It sank,\n""fast""."\n,Sun.\n',
    "tsv": lambda: 'id\ttext\n1\t"It sank\n2\tSun.\n',
    "json": lambda: json.dumps([{"text": "It sank.", "date": "2021-04-03", "a": [1.5]}]),
    "slack.json": lambda: json.dumps([{"type": "message", "ts": "1654632000", "text": "It sank."}]),
    "jsonl": lambda: '{"text": "It sank.", "created_at": 1654632000}\n' * 2,
    "zip": lambda: files.archive({"a/b.txt": "It sank.", "c.csv": "text\nSun."}),
    "tml": lambda: corpora.TIMEML.format(name="It sank."),
}


def damage(data, chance):
    if data.startswith(b"PK") and chance.random() < 0.6:  # Or a checksum would stop each at once.
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            members = {name: package.read(name) for name in package.namelist()}
        name = chance.choice(sorted(members))
        return files.archive(members | {name: damage(members[name], chance)})
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice([0, 1, 1, 8, 200, len(data)])
        changes = [b"", chance.randbytes(end - start)[:9], data[start:end] * 2, b"9" * 12, b"\n"]
        data[start:end] = chance.choice(changes)
    return bytes(data)


@pytest.mark.parametrize("suffix", SAMPLES)
def test_a_damaged_file_gives_sound_records_or_a_message(load, suffix):
    whole = SAMPLES[suffix]()
    whole = whole.encode() if isinstance(whole, str) else whole
    assert {type(item) for item in load(f"a.{suffix}", whole)} == {Record}
    chance = random.Random(suffix)
    for _ in range(30):
        for item in load(f"a.{suffix}", damage(whole, chance)):
            if isinstance(item, Fault):
                assert item.message.count(". ") >= 1  # A cause, and then a fix.
                assert "went over the limit" not in item.message or suffix in ("xls", "msg")
            else:
                json.dumps([item.text, item.meta, item.author], ensure_ascii=False).encode()
                assert all(0 <= a < b <= len(item.text) for a, b, *_ in item.pages + item.sections)


def nested_zip(depth):
    return files.archive({"a.zip": nested_zip(depth - 1)} if depth else {"a.txt": "x"})


def nested_mail(depth):
    return "Content-Type: message/rfc822\n\n" * depth + "Subject: x\n\nx"


def far_cell():
    import xlsxwriter

    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "x")
    return data.getvalue()


def inflated_zip():
    """It claims, in its directory, to hold 4 GB."""
    data = files.archive({"a.txt": "x"})
    at = data.index(b"PK\1\2") + 24
    return data[:at] + b"\xf0\xff\xff\xff" + data[at + 4 :]


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("deep.zip", lambda: nested_zip(12)),
        ("large.zip", inflated_zip),
        ("large.xlsx", inflated_zip),
        ("large.odt", inflated_zip),
        ("wide.xlsx", far_cell),
        ("deep.eml", lambda: nested_mail(150)),
        ("deeper.eml", lambda: nested_mail(1500)),
        ("quoted.eml", lambda: f"Subject: x\n\n{'>' * 150} x"),
        ("deep.html", lambda: "<div>" * 5000 + "x"),
        ("deep.md", lambda: ">" * 150 + " x"),
        ("deep.json", lambda: "[" * 100_000),
        ("deep.rtf", lambda: "{\\rtf1 " + "{" * 150 + "x" + "}" * 151),
        ("deep.docx", lambda: files.word("<w:sdt>" * 150 + "</w:sdt>" * 150)),
        ("deeper.docx", lambda: files.word("<w:sdt>" * 5000 + "</w:sdt>" * 5000)),
        ("long.pdf", lambda: files.pdf([zlib.compress(b"")] * 10_001, packed=True)),
    ],
)
def test_a_file_past_a_limit_is_refused_and_the_next_is_read(load, name, make):
    (fault,) = load(name, make())
    assert "limit" in fault.message
    assert load("next.rtf", r"{\rtf1 Sun.}")[0].text == "Sun."


def test_a_word_file_expands_no_entity(load, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    part = f"{entity}<document><p><r><t>&e;</t></r></p></document>"
    assert "entities" in load("a.docx", files.archive({"word/document.xml": part}))[0].message


def test_a_run_ends_with_what_was_and_was_not_read(tiny_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpora.write(tmp_path / "in/a.csv", "text,title,date\nIt sank.,Log,1893\nSun.,,\n")
    corpora.write(tmp_path / "in/b.txt", "Il est parti hier soir, et il arrivera demain matin.")
    corpora.write(tmp_path / "in/c.doc", "x")
    arguments = ["analyze", "in", "--model", tiny_model, "--format", "jsonl", "--author", "Ida"]
    done = invoke(*arguments)
    first = json.loads(done.stdout.splitlines()[0])
    assert (first["author"], first["title"], first["date"]) == ("Ida", "Log", "1893")
    assert first["pages"] == [{"start": 0, "end": 8, "label": "row 2"}]
    *_, count, unread = done.stderr.splitlines()
    assert (done.exit_code, "Warning: in/b.txt: " in done.stderr) == (0, True)
    assert count == "Read 3 documents from 2 files, 1 with a warning. Not read (1):"
    assert unread.startswith("  in/c.doc: .doc files are not supported. Save it as .docx")
    corpora.write(tmp_path / "in/a.pdf", "damaged")
    done = invoke(*arguments)
    assert (done.exit_code, len(done.stdout.splitlines())) == (1, 3)
    assert "Not read (2):\n  in/a.pdf: This is no readable PDF" in done.stderr
