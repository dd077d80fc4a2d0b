import json
import re
import textwrap
import zipfile
from email.message import EmailMessage

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin
from support import corpora

from spacy_temporal.formats.reading.files import list_files
from spacy_temporal.formats.reading.records import Fault
from spacy_temporal.formats.reading.wrapping import unwrap

TEXT = "Zoë sailed from Oban, in a gale. She said \u201cnever again\u201d and then slept."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("width", [40, 72, 1000])
def test_saved_text_reads_as_the_clean_text(load, encoding, width):
    saved = "\n\n".join([textwrap.fill(TEXT, width)] * 2).replace("\n", "\r\n")
    (record,) = load("a.txt", saved.replace("a gale", "a\u00a0gale"), encoding)
    assert (record.text, record.date) == (f"{TEXT}\n\n{TEXT}", None)


@settings(derandomize=True, deadline=None)
@given(st.text("ab .\n-", max_size=300))
def test_unwrapping_changes_only_whitespace_and_hyphens(text):
    assert re.sub(r"[\s-]", "", unwrap(text)) == re.sub(r"[\s-]", "", text)


def test_lines_that_are_sentences_or_items_stay_apart():
    text = (
        "The mill closed in the hard winter of 1901.\nIt opened again in the spring.\n- one\n- two"
    )
    assert unwrap(text) == text


def test_markdown_loses_its_markup(load):
    source = "---\ntitle: x\n---\n# Log\n\nShe **sailed** to\n[Oban](oban.md).\n\n```\ncode\n```\n"
    assert load("a.md", source)[0].text == "Log\n\nShe sailed to Oban."


def test_word_gives_paragraphs_and_tables_in_order(load, tmp_path):
    document = docx.Document()
    document.add_paragraph(TEXT)
    document.add_table(1, 1).cell(0, 0).text = "In a cell"
    document.add_paragraph("The end.")
    document.save(tmp_path / "a.docx")
    (record,) = load("a.docx")
    assert (record.text, record.date) == (f"{TEXT}\n\nIn a cell\n\nThe end.", None)


@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_email_gives_its_body_and_the_senders_date(load, subtype):
    message = EmailMessage()
    message["Subject"], message["Date"] = "Log", "Wed, 09 Mar 2022 23:30:00 -0800"
    message.set_content(
        TEXT if subtype == "plain" else f"<style>p{{}}</style><p>{TEXT}</p>", subtype
    )
    (record,) = load("a.eml", bytes(message))
    assert (record.text.strip(), record.date, record.meta) == (
        TEXT,
        "2022-03-09",
        {"subject": "Log"},
    )


def test_timeml_gives_its_text_and_creation_time(load):
    (record,) = load("a.tml", corpora.TIMEML.format(name="x"))
    assert (record.text.split()[:2], record.date) == (["Anna", "sang"], "1998-02-27")


def test_a_docbin_keeps_its_date_and_events(load, blank):
    doc = blank(TEXT)
    doc._.document_date, doc.spans["events"] = "2022-03-09", [doc[1:2]]
    (record,) = load("a.spacy", DocBin(docs=[doc], store_user_data=True).to_bytes())
    assert (record.text, record.date, record.events) == (TEXT, "2022-03-09", [(4, 10, "")])


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("above", ["", "Text\n\n", "sep=;\n", "Ship's log,,\n,,\n"])
@pytest.mark.parametrize("day", ["2022-03-19", "19/03/2022", "3/19/22", "19 March 2022 10:00"])
def test_a_saved_table_reads_as_the_clean_one(load, separator, above, day):
    rows = [[" ID", "Date ", "TEXT", "Page"], ["", "", "", ""], ["a", day, f'"{TEXT}"', "3"], []]
    (record,) = load("a.csv", above + "\r\n".join(map(separator.join, rows)), "utf-8-sig")
    assert (record.id, record.date, record.text, record.meta) == (
        "a",
        "2022-03-19",
        TEXT,
        {"Page": "3"},
    )


def test_what_is_ambiguous_names_the_flag_that_settles_it(load):
    assert "--day-first" in load("a.csv", "date,text\n03/04/2021,x")[0].message
    assert load("a.csv", day_first=True)[0].date == "2021-04-03"
    assert "--text-column" in load("b.csv", "body,content\nx,y")[0].message
    assert load("b.csv", text_column="Content")[0].text == "y"


def test_a_bad_row_has_its_line_and_the_rest_are_read(load):
    rows = 'date,text\n,"two\nlines"\nsome day,x\n,one,too many\n,last\n,"never closed'
    found = [
        item.where[-1] if isinstance(item, Fault) else item.text for item in load("a.csv", rows)
    ]
    assert found == ["two\nlines", "4", "5", "last", "7"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"\x89PNG\0\0\1", "not a text file"),
        ("a.pdf", b"%PDF-1.7", "no readable PDF"),
        ("a.doc", "x", "Save it as .docx"),
        ("a.txt", "a " * 2_600_000, "limit"),
        ("a.docx", "plain", "no readable Word file"),
        ("a.spacy", "plain", "no readable DocBin"),
        ("a.eml", "no header at all", "no email"),
        ("a.xml", "<html/>", "not TimeML"),
        ("a.tml", "<TimeML>" + "<a>" * 5000 + "</a>" * 5000 + "</TimeML>", "nested"),
        (
            "a.jsonl",
            json.dumps({"text": "x"})[:-1] + ',"a":' + "[" * 200 + "]" * 200 + "}",
            "nested",
        ),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_an_unreadable_file_gets_a_plain_message(load, name, content, cause):
    (fault,) = load(name, content)
    assert cause in fault.message


def test_xml_entities_are_never_resolved(load, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    (fault,) = load("a.tml", f"{entity}<TimeML><TEXT>&e;</TEXT></TimeML>")
    assert "entities" in fault.message


def test_a_word_file_that_unpacks_too_large_is_refused(load, tmp_path):
    with zipfile.ZipFile(
        tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("word/document.xml", bytes(201_000_000))
    assert "limit of 200 MB" in load("a.docx")[0].message


def test_a_folder_gives_its_documents_and_names_the_rest(tmp_path):
    for name in ("b/a.TXT", "c.png", ".hidden/d.txt", "~$e.docx", "b/a_files/x.html", "b/a.htm"):
        corpora.write(tmp_path / name, "x")
    assert list_files([str(tmp_path)]) == (
        [str(tmp_path / "b/a.TXT"), str(tmp_path / "b/a.htm")],
        [str(tmp_path / "c.png")],
    )
