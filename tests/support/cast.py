"""Ask a Doc who its words mean."""

from spacy_temporal.annotations.people import people_by_token, speakers_by_token


def _token(doc, words):
    """Return the last token of words that occur once."""
    assert doc.text.count(words) == 1, words
    end = doc.text.index(words) + len(words)
    return doc.char_span(end - 1, end, alignment_mode="expand").start


def who(doc, words):
    return people_by_token(doc).get(_token(doc, words))


def name(doc, words):
    person = who(doc, words)
    return person and person.name


def members(doc, words):
    return {member.kb_id_ for member in who(doc, words).members}


def speaker(doc, words):
    found = speakers_by_token(doc).get(_token(doc, words))
    return found and found.kb_id_
