import pytest

from spacy_temporal.grammar.status import status_of


@pytest.mark.parametrize(
    ("text", "word", "status"),
    [
        ("She managed to escape.", "escape", "happened"),
        ("He said that the dam burst.", "burst", "happened"),
        ("She did not return until 1920.", "return", "happened"),
        ("He would later become mayor.", "become", "happened"),
        ("The leak caused a crater to form.", "form", "happened"),
        ("The show stopped due to her death.", "death", "happened"),
        ("He went on to win the race.", "win", "happened"),
        ("They never sailed.", "sailed", "negated"),
        ("Nobody died.", "died", "negated"),
        ("He failed to appear.", "appear", "negated"),
        ("She left without paying.", "paying", "negated"),
        ("They did not eat or drink.", "drink", "negated"),
        ("The mayor cancelled the parade.", "parade", "negated"),
        ("The bridge will open soon.", "open", "scheduled"),
        ("The bridge is due to open.", "open", "scheduled"),
        ("He said that he would resign.", "resign", "scheduled"),
        ("She hoped to visit Peru.", "visit", "hypothetical"),
        ("If it rained, the road flooded.", "rained", "hypothetical"),
        ("The thief may have fled.", "fled", "hypothetical"),
        ("Did the thief flee?", "flee", "hypothetical"),
        ("She denied that she stole it.", "stole", "hypothetical"),
    ],
)
def test_what_did_not_happen_is_marked(english, text, word, status):
    assert status_of(next(token for token in english(text) if token.text == word)) == status
