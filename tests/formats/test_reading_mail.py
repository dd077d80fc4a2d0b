import mailbox

import pytest
from support import files

from spacy_temporal.formats.reading.files import list_files, read_records
from spacy_temporal.formats.reading.records import Options

HEAD = "From: edda@example.org\nDate: Tue, 7 Jun 2022 23:30:00 -0800\n"


def multipart(kind, *parts, boundary="b"):
    body = "".join(f"--{boundary}\nContent-Type: {part}\n" for part in parts)
    return f"{HEAD}Content-Type: multipart/{kind}; boundary={boundary}\n\n{body}--{boundary}--\n"


@pytest.mark.parametrize(
    "source",
    [
        multipart(
            "mixed", "text/plain\n\nOne.", "image/png\nContent-ID: <a>\n\nx", "text/plain\n\nTwo."
        ),
        multipart("alternative", "text/plain\n\n ", "text/html\n\n<p>One.</p><p>Two.</p>"),
        multipart(
            "alternative", "text/plain\n\nOne.\n\nTwo.", "text/html\n\n1 2", boundary="--=_a"
        ),
        f"{HEAD}Content-Type: text/html\n\n<pre>One.\n\nTwo.</pre>",
        f"{HEAD}Content-Type: text/html\n\n<html><body>One.</body></html><p>Two.",
        f"{HEAD}Content-Type: multipart/mixed\n\nOne.\n\nTwo.",
        f"To: nobody:; (none given)\nan odd line\nCc: <\nSubject: =?x?q??=\n{HEAD}\nOne.\n\nTwo.",
    ],
    ids=["image", "blank", "boundary", "pre", "after html", "no boundary", "odd headers"],
)
def test_all_of_the_body_is_read(load, source):
    (record,) = load("a.eml", source)
    assert (record.text, record.date) == ("One.\n\nTwo.", "2022-06-07")


def test_an_unreadable_date_costs_only_itself(load):
    (record,) = load("a.eml", 'From: "Lund, Edda" <e@example.org>\nDate: ma 7 kes 2022\n\nOne.')
    assert (record.text, record.date, record.author) == ("One.", None, "Edda Lund")
    assert "Date header" in record.warnings[0]


@pytest.mark.parametrize(
    ("label", "encoding"), [("iso-8859-1", "cp1252"), ("us-ascii", "utf-8"), ("x-odd", "cp1252")]
)
def test_charsets_are_read_as_browsers_read_them(load, label, encoding):
    source = f"Subject: Zoë\nContent-Type: text/plain; charset={label}\n\nZoë didn\u2019t."
    (record,) = load("a.eml", source, encoding)
    assert (record.text, record.title) == ("Zoë didn\u2019t.", "Zoë")


@pytest.mark.parametrize(
    ("subtype", "quoted"),
    [
        ("plain", "On Wed, 1 Jun 2022 at 10:02, Olaf Berg <o@example.org> wrote:\n> I left."),
        (
            "plain",
            "On Wed, Jun 1, 2022 at 10:02\u202fAM Olaf Berg <\no@example.org> wrote:\n\n> I left.",
        ),
        ("plain", "> On Jun 1, 2022, at 10:02 AM, Olaf Berg wrote:\n>\n> I left."),
        (
            "plain",
            "-----Original Message-----\nFrom: Berg, Olaf [mailto:o@example.org]\nSent: Wednesday, "
            "June 1, 2022 10:02 AM\nTo: a@example.org;\nb@example.org\nSubject: Go\n\nI left.",
        ),
        (
            "plain",
            "Begin forwarded message:\n\n> From: Olaf Berg\n"
            "> Date: 1 June 2022 at 10:02:00 BST\n>\n> I left.",
        ),
        (
            "html",
            "<div>On 1 Jun 2022 10:02, Olaf Berg wrote:</div><blockquote>I left.</blockquote>",
        ),
        (
            "html",
            "<hr><p><b>From:</b> Olaf Berg<br><b>Sent:</b> 1 June 2022 10:02</p><p>I left.</p>",
        ),
    ],
)
def test_a_quoted_message_has_its_own_date_and_writer(load, subtype, quoted):
    (record,) = load("a.eml", bytes(files.letter(f"Why?\n\n{quoted}", subtype)))
    ((text, date, author),) = files.sections(record)
    assert (date, author, record.author) == ("2022-06-01T10:02", "Olaf Berg", "Edda Lund")
    assert text.endswith("\nI left.")
    assert "Why?" not in text


def test_quotations_nest_and_a_reply_may_break_one_up(load):
    body = (
        "On 3 Jun 2022 09:00, Olaf wrote:\n> Yes.\n> On 1 Jun 2022 08:00, Ida wrote:\n>> Go?\n"
        "Good.\n> Soon.\n\nDarwin wrote:\n\nNo quotation marks."
    )
    (record,) = load("a.eml", bytes(files.letter(body)))
    assert [(text[-5:], date[:10], author) for text, date, author in files.sections(record)] == [
        ("\n\nGo?", "2022-06-03", "Olaf"),
        ("\n\nGo?", "2022-06-01", "Ida"),
        ("Soon.", "2022-06-03", "Olaf"),
    ]


@pytest.mark.parametrize("disposition", ["inline", "attachment"])
def test_a_forwarded_message_keeps_its_date_and_writer(load, disposition):
    message = files.letter("See this.")
    inner = files.letter("I left.", sender="Olaf Berg <o@example.org>", day="1 Jun 2022")
    message.add_attachment(inner, disposition=disposition)
    *_, last = load("a.eml", bytes(message))
    text, date, author = (
        files.sections(last)[0] if last.sections else (last.text, last.date, last.author)
    )
    assert (text[-7:], date[:10], author) == ("I left.", "2022-06-01", "Olaf Berg")
    assert last.id.endswith("a.eml" if disposition == "inline" else "a.eml/attachment.eml")


def test_attachments_are_documents_and_the_unreadable_are_reported(load, tmp_path):
    message = files.letter("Attached.")
    message.add_attachment("Zoë paid.", filename="../bill.txt", charset="macintosh")
    message.add_attachment(files.pdf([[(72, 700, "It sank.")]]), "application", "pdf")
    message.add_attachment(b"PK", "application", "octet-stream", filename="broken.docx")
    message.add_attachment(b"\0", "audio", "mpeg", filename="call.mp3")
    _, bill, report, broken, call = load("a.eml", bytes(message))
    assert (bill.id, bill.text.strip()) == (f"{tmp_path}/a.eml/bill.txt", "Zoë paid.")
    assert (bill.date, bill.author, bill.meta["subject"]) == ("2022-06-07", None, "Tides")
    assert (report.id[-20:], report.text) == ("a.eml/attachment.pdf", "It sank.")
    assert [(each.where[-8:], each.is_error) for each in (broken, call)] == [
        ("ken.docx", True),
        ("call.mp3", False),
    ]


@pytest.mark.parametrize(("kind", "name"), [(mailbox.mbox, "Inbox"), (mailbox.Maildir, "mail")])
def test_a_mailbox_gives_a_document_for_each_message(tmp_path, kind, name):
    box = kind(tmp_path / name)
    box.add(files.letter("From here on, rain."))
    (box.add_folder("Sent") if name == "mail" else box).add(files.letter("Sun.", day="9 Jun 2022"))
    box.close()
    found = read_records(list_files([str(tmp_path)])[0], Options())
    assert sorted((record.date, record.text) for _, record in found) == [
        ("2022-06-07", "From here on, rain."),
        ("2022-06-09", "Sun."),
    ]


def test_outlooks_message_is_read(load):
    pytest.importorskip("oxmsg")
    (record,) = load("a.msg", files.outlook({0x37: "Tides", 0x7D: HEAD, 0x1000: "Zoë left.\r\n"}))
    assert (record.text, record.title) == ("Zoë left.", "Tides")
    assert (record.date, record.author) == ("2022-06-07", "edda@example.org")
