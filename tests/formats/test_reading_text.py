"""Plain text, Markdown, web pages and chats."""

import json
import textwrap

import pytest
from support import files

from spacy_temporal import TemporalError
from spacy_temporal.decoding import check_encoding

FILLER = "The crew spent the whole of the winter mending nets, and said little about it. " * 4


@pytest.mark.parametrize(
    "text",
    [
        "Olaf got to Tartu on 9 April\n1850 sheep were sold in Narva\nIda left Riga on 2 July 1861",
        "2 June 1861 Olaf hired a cart in Tartu\n4 June 1861 Olaf sold the cart in Narva.",
        "\n".join(f"worker {n} opened the gate and shut it again" for n in range(9)),
    ],
    ids=["notes", "diary", "log"],
)
def test_lines_that_are_not_wrapped_stay_apart(load, text):
    assert load("a.txt", text)[0].text == text


def test_split_words_are_mended_and_compounds_keep_their_hyphen(load):
    text = (
        "The surveyors, with all their mules, de-\nparted from the camp on the 3rd of Novem-\n"
        "ber 1861, in spite of the rather ill-\ntimed letter, and rode over to Tarra-\n"
        "wonga, where they found both the pre-\nand post-flood maps of the river."
    )
    assert load("a.txt", text)[0].text == (
        "The surveyors, with all their mules, departed from the camp on the 3rd of November 1861, "
        "in spite of the rather ill-timed letter, and rode over to Tarrawonga, where they found "
        "both the pre- and post-flood maps of the river."
    )


@pytest.mark.parametrize("width", range(36, 100, 7))
def test_a_date_that_wrapping_put_first_on_a_line_joins_it(load, width):
    text = "They waited at the ford with Captain Moberg until 14 May 1861, and then went on. " * 6
    assert load("a.txt", textwrap.fill(text, width))[0].text == text.strip()


def test_another_encoding_can_be_named(load):
    assert (
        load("a.txt", "Zoë met Åke.".encode("mac_roman"), named="mac_roman")[0].text
        == "Zoë met Åke."
    )
    assert "--encoding" in load("a.txt", named="utf-8")[0].message
    with pytest.raises(TemporalError, match="no encoding"):
        check_encoding("rot13")


@pytest.mark.parametrize(
    ("text", "is_warned"),
    [
        ("Le navire est parti de Brest hier soir, et il arrivera demain matin.", True),
        ("Am Montag fuhr sie mit dem Zug nach Wien und blieb dort drei Wochen.", True),
        ("Корабль вышел из порта вчера вечером и придёт завтра утром.", True),
        ("Jean-Luc Picard visited Saint-Étienne, Besançon, Orléans on Monday.", False),
        ("pump failed\nvalve replaced\npressure normal\nshift ended early", False),
    ],
)
def test_text_that_is_not_english_is_read_with_a_warning(load, text, is_warned):
    (record,) = load("a.txt", text)
    assert (record.text, any("English" in each for each in record.warnings)) == (text, is_warned)


def test_a_statement_gives_its_own_date_and_writer(load):
    text = "SECOND WITNESS STATEMENT OF EDDA LUND\n\n1. I saw it.\n\nDated: 2nd June 2020\n"
    (record,) = load("a.txt", text, date="1999-01-01", author="Nobody")
    assert (record.date, record.author) == ("2020-06-02", "Edda Lund")
    (letters,) = load(
        "b.txt", "Date: 2 June 2020\n\nOne.\n\nDate: 5 June 2020\n\nTwo.", author="Ida"
    )
    assert (letters.date, letters.author) == (None, "Ida")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("1861. Olaf came.\n\n1870. He left.", "1861. Olaf came.\n\n1870. He left."),
        (
            "Use a <script> or <name> here.\n\nHe left.",
            "Use a <script> or <name> here.\n\nHe left.",
        ),
        ("<title> is a tag.\n\nHe left.", "<title> is a tag.\n\nHe left."),
        (
            "Notes\n\n    Olaf came in 1861.\n\n\tHe left.",
            "Notes\n\nOlaf came in 1861.\n\nHe left.",
        ),
        ("In 1861[^a] he <b>left</b>.\n\n[^a]: Or later.", "In 1861 he left.\n\nOr later."),
        (
            "2 June 1861 Olaf came\n4 June 1861 He left",
            "2 June 1861 Olaf came\n4 June 1861 He left",
        ),
        ("```\nOlaf came to the ford.\n```\n```py\nx = 1\n```", "Olaf came to the ford."),
    ],
)
def test_markdown_loses_no_prose(load, source, text):
    assert load("a.md", source)[0].text == text


def test_markdown_gives_its_front_matter_headings_and_rows(load):
    source = (
        "---\ntitle: 'Tides'\nauthor: Edda Lund\ndate: 1893-03\n---\n## 2 June 1861\nRain.\n"
        "## Later\n|When|What|\n|-|-|\n|4 July 1861|Sun.|\n"
    )
    (record,) = load("a.md", source)
    assert (record.title, record.author, record.date) == ("Tides", "Edda Lund", "1893-03")
    assert [each for each in files.sections(record) if each[1]] == [
        ("2 June 1861\n\nRain.", "1861-06-02", None),
        ("4 July 1861\n\nSun.", "1861-07-04", None),
    ]


@pytest.mark.parametrize("more", ["", FILLER.strip()], ids=["short", "long"])
@pytest.mark.parametrize(
    "dated",
    [
        '<meta property="article:published_time" content="2022-06-07T23:30:00-08:00">',
        '<script type="application/ld+json">{"datePublished": "2022-06-07"}</script>',
    ],
)
def test_a_page_gives_its_article_date_and_author(load, dated, more):
    page = f"""<html><head><meta charset="iso-8859-1"><title>Ferry</title>{dated}
    <meta name="author" content="Edda Lund"><script>var a = "2001-01-01"</script></head><body>
    <div class="menu"><a href="/">Home</a> <a href="/b">Sport</a></div><nav>Since 1932</nav>
    <div><p>It didn\u2019t sail in 1912<sup><a href="#n">3</a></sup> or <b>after</b>.</p>
    <p>{more}</p><p hidden>Unseen.</p><table><tr><td>2 June 1861</td><td>It sank.</td></tr>
    </table></div><footer>Copyright 2024</footer></body></html>"""
    (record,) = load("a.html", page, "cp1252")
    paragraphs = ["It didn\u2019t sail in 1912 or after.", more, "2 June 1861", "It sank."]
    assert record.text == "\n\n".join(filter(None, paragraphs))
    assert (record.date, record.author, record.title) == ("2022-06-07", "Edda Lund", "Ferry")
    assert files.sections(record) == [("2 June 1861\n\nIt sank.", "1861-06-02", None)]


def test_a_page_that_declares_no_date_has_none(load):
    (record,) = load("a.html", f"<p>On 2 June 2019 it sank. {FILLER}</p><p>\u00a9 2024</p>")
    assert record.date is None


def test_a_page_saved_as_one_file_is_read(load):
    (record,) = load("a.mhtml", bytes(files.letter("<p>It sank.</p>", "html")))
    assert (record.text, record.date) == ("It sank.", None)


@pytest.mark.parametrize(
    "stamps",
    [
        ("04/06/2022, 21:05 - ", "14/06/2022, 08:00 - "),
        ("6/4/22, 9:05\u202fPM - ", "6/14/22, 8:00\u202fAM - "),
        ("\u200e[04.06.22, 21:05:09] ", "[14.06.22, 08:00:00] "),
        ("[2022-06-04, 9:05:09 p.m.] ", "[2022-06-14, 8:00:00 a.m.] "),
    ],
)
def test_whatsapp_gives_each_message_its_date_and_writer(load, stamps):
    first, second = stamps
    chat = f"{first}Edda: I left.\nAt 5: sharp.\n{first}Olaf: <Media omitted>\n{second}Olaf: Why?\n"
    (record,) = load("a.zip", files.archive({"_chat.txt": chat}))
    assert files.sections(record, "message") == [
        ("Edda: I left.\nAt 5: sharp.", "2022-06-04T21:05", "Edda"),
        ("Olaf: Why?", "2022-06-14T08:00", "Olaf"),
    ]


def test_a_chat_whose_dates_could_be_either_names_the_flag(load):
    assert "--day-first" in load("a.txt", "04/06/2022, 21:05 - Edda: I left.")[0].message
    assert load("a.txt", day_first=True)[0].date == "2022-06-04"


def test_slack_gives_each_message_its_date_and_writer(load):
    users = [
        {"id": "U1", "real_name": "Edda Lund", "tz": "Asia/Tokyo"},
        {"id": "U2", "name": "olaf"},
    ]
    messages = [
        {"type": "message", "user": "U1", "ts": "1654632000.0002", "text": "<@U2> &amp; I left."},
        {"type": "message", "user": "U2", "ts": "soon", "text": "Lost."},
        {
            "type": "message",
            "user": "U2",
            "ts": "1654632060.0",
            "text": "See <http://a.test|this>.",
        },
    ]
    members = {"users.json": users, "channels.json": [], "boats/2022-06-07.json": messages}
    (record,) = load("a.zip", files.archive({k: json.dumps(v) for k, v in members.items()}))
    assert files.sections(record) == [
        ("Edda Lund: olaf & I left.", "2022-06-08T05:00+09:00", "Edda Lund"),
        ("olaf: See this.", "2022-06-07T20:01+00:00", "olaf"),
    ]
    assert (record.title, record.warnings) == ("boats", ["Message 2 is damaged, and is left out."])


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_an_accent_joins_its_letter(load, name):
    assert load(name, "Zoe\u0308 left the cafe\u0301.")[0].text == "Zo\u00eb left the caf\u00e9."


def test_a_chat_may_have_a_long_dash(load):
    (record,) = load("chat.txt", "14/06/2022, 21:05 \u2013 Ida: It sank.")
    assert record.sections[0][2:4] == ("2022-06-14T21:05", "Ida")
