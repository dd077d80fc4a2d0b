import pytest


@pytest.fixture(scope="session")
def place(english):
    """Run the plain form. The text's names stand in square brackets, unless `found` is set."""

    def place(marked, found=False, **settings):
        doc = english(marked.replace("[", "").replace("]", ""))
        if not found:
            edges = [at for at, letter in enumerate(marked) if letter in "[]"]
            edges = [at - n for n, at in enumerate(edges)]
            doc.spans["place_mentions"] = [
                doc.char_span(*pair, alignment_mode="expand")
                for pair in zip(edges[::2], edges[1::2], strict=True)
            ]
        english.create_pipe("sections")(doc)
        return english.create_pipe("places", config=settings)(doc)._.temporal

    return place
