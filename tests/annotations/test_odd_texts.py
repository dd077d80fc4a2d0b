import pytest
from support import tiny


def spans_in(value):
    if isinstance(value, dict):
        yield from [value] if {"start", "text"} <= value.keys() else []
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from spans_in(item)


@pytest.mark.parametrize("text", ["", " ", "\n\n\t ", "\u200b"])
def test_a_blank_text_has_nothing(nlp, text):
    result = nlp(text)._.temporal.to_json()
    assert result["text"] == text
    assert result["relations"] == result["whereabouts"] == []


@pytest.mark.parametrize("start", ["🎉👩‍👩‍👧 ", "\r\n  ", "</s> <mask> ", "Ünï 北京. "])
def test_offsets_count_characters_of_the_unchanged_text(nlp, start):
    result = nlp(start + tiny.TEXT)._.temporal.to_json()
    spans = list(spans_in(result))
    assert spans
    assert all(result["text"][span["start"] : span["end"]] == span["text"] for span in spans)


def test_a_2000_word_sentence_keeps_its_tail(base):
    doc = base.make_doc(
        "Anna sang in Paris"
        + " and it was a very long day for all of us in the end and" * 141
        + " Tom flew to Oslo"
    )
    for token in doc:
        token.is_sent_start = token.i == 0
    result = base(doc)._.temporal
    assert len(doc) > 2000
    assert result.events[-1].text == result.frames[-1].predicate.text == "flew"


def test_a_20000_word_document_keeps_its_tail(nlp):
    doc = nlp(f"{tiny.TEXT} " * 1820)
    result = doc._.temporal
    for span in (result.relations[-1].target.span, result.frames[-1].predicate):
        assert len(doc) - span.start < 30
