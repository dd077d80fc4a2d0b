import pytest

from spacy_temporal.annotations.structure import set_given_sections
from spacy_temporal.people.pipe import PlainPeople
from spacy_temporal.sections.pipe import SectionFinder


@pytest.fixture(scope="session")
def plain(english):
    """Run the form that has no weights."""

    def run(text, author=None, sections=()):
        doc = english(text)
        doc._.document_author = author
        set_given_sections(doc, sections)
        return PlainPeople("people")(SectionFinder("sections", False)(doc))

    return run


@pytest.fixture(scope="session")
def trained(base):
    """Run the shipped head, and no other."""
    wanted = {"temporal_encoder", "sections", "people"}
    ours = base.pipe_names[base.pipe_names.index("temporal_encoder") :]

    def run(text, author=None):
        doc = base.make_doc(text)
        doc._.document_author = author
        return base(doc, disable=[name for name in ours if name not in wanted])

    return run
