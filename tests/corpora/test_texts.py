from support import corpora

from spacy_temporal.corpora.texts import TEXT_READERS


def test_a_tag_in_place_of_a_space_joins_no_words(tmp_path):
    paragraph = "They wed on<time>May 2</time>,<a>7</a> an <em>im</em>perfect day."
    page = f'<html xmlns="http://www.w3.org/1999/xhtml"><p>{paragraph}</p></html>'
    corpora.write(tmp_path / "queen-victoria/src/epub/text/chapter-1.xhtml", page)
    (chapter,) = TEXT_READERS["strachey"](tmp_path)
    assert chapter.text == "They wed on May 2, an imperfect day."
