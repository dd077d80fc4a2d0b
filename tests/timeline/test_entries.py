"""The rows of a chronology, through the shipped models."""

import pickle
import random
import re

import pytest
from spacy.tokens import Doc, DocBin

from spacy_temporal.errors import TemporalError

VOYAGE = (
    "The rain fell all night, and the gulls screamed. On 4 June 1902 Agnes Thorne sailed from "
    "Hull. She felt tired and looked at the waves. She thought that the soup tasted of tar. Thorne "
    "landed at Bergen on 7 June. She married Nils Berg there on 2 August. The bells rang, the "
    "guests laughed and the dogs barked. Somebody sneezed. A child cried and a door creaked. "
    "Agnes Thorne died in Oslo in 1950."
)


@pytest.fixture(scope="module")
def written(base):
    def written(text, author=None, date=None):
        doc = base.make_doc(text)
        doc._.document_author, doc._.document_date = author, date
        return base(doc)._.temporal

    return written


def rows(result):
    return [*result.entries, *result.minor_entries]


def row_of(result, word):
    return next(row for row in rows(result) if word in [event.text for event in row.events])


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        (
            "On 2 May 1931 the jury found Ada Voss guilty.",
            "found",
            "The jury found Ada Voss guilty",
        ),
        ("The union called off the strike in 1926.", "called", "The union called off the strike"),
        ("The bank had not, by noon, paid the wages.", "paid", "The bank had not paid the wages"),
        ("The mill may close next year.", "close", "The mill may close next year"),
        ("The crew refused to load the coal.", "load", "The crew refused to load the coal"),
        ("The thief allegedly sold the ring.", "sold", "The thief allegedly sold the ring"),
        ("Voss did not leave Ghent until 1933.", "leave", "Voss did not leave Ghent until 1933"),
        ("The bridge was repaired and reopened in 1950.", "reopened", "The bridge was reopened"),
        ("Voss, who owned two farms, bought a mill (a ruin).", "bought", "Voss bought a mill"),
        ("Voss sold the farm, which stood by a lake.", "sold", "Voss sold the farm"),
        ("Voss toured Peru, Chile and Bolivia.", "toured", "Voss toured Peru, Chile and Bolivia"),
        ("Voss wrote a will and burned it.", "burned", "Voss wrote a will and burned it"),
        ("Ada Voss sang. She sold her piano.", "sold", "Ada Voss sold her piano"),
        ("If it snows, the race will stop.", "stop", "The race will stop if it snows"),
        ("Voss fled to Ghent, leaving his books behind.", "leaving", "Voss left his books behind"),
        ("Voss saw the play staged by Ada Lind.", "saw", "Voss saw the play staged by Ada Lind"),
        ("Voss moved to a flat in Paris, where he died.", "died", "Voss died in Paris"),
        ("Voss got home just before the storm broke.", "got", "Voss got home"),
        ("The king dined. His Majesty left Spain.", "left", "His Majesty left Spain"),
        ("In Spain, Voss hired a cook.", "hired", "Voss hired a cook in Spain"),
        ("The barge sank at dawn. It blocked the lock.", "blocked", "The barge blocked the lock"),
    ],
)
def test_a_row_stands_alone_and_says_no_more_than_its_sentence(read, text, word, expected):
    assert row_of(read(text), word).text == expected


def test_the_writer_is_named_with_or_without_a_pronoun(written):
    result = written(
        "2 April 1888. Rode to the mill and bought flour.\n\n3 April. I have sold the mare.",
        "Jane Orme",
    )
    assert [(str(row.when.earliest), row.text) for row in result.entries] == [
        ("1888-04-02", "Jane Orme rode to the mill"),
        ("1888-04-02", "Jane Orme bought flour"),
        ("1888-04-03", "Jane Orme has sold the mare"),
    ]
    assert {person.name for row in result.entries for person in row.people} == {"Jane Orme"}


def test_a_verb_of_saying_becomes_the_rows_source(read):
    result = read("Inspector Rudd said that the driver fled to France on 9 May 2011.")
    assert [(row.text, row.said_by.name) for row in rows(result)] == [
        ("The driver fled to France", "Inspector Rudd")
    ]
    assert [place.name for place in result.entries[0].places] == ["France"]


@pytest.mark.parametrize("verb", ["denied", "wrongly reported", "feared"])
def test_what_is_denied_or_doubted_never_reads_as_fact(read, verb):
    row = row_of(read(f"Rudd {verb} that the mayor took a bribe on 9 May 2011."), "took")
    assert row.text.startswith(f"Rudd {verb} that the mayor took a bribe")
    assert (row.status, row.said_by is None) != ("happened", True) or row.events[0].text != "took"


def test_what_is_called_false_keeps_that_verdict(read):
    row = row_of(read("The rumour that the mill burned down is untrue."), "burned")
    assert (row.text, row.status) == (
        "The rumour that the mill burned down is untrue",
        "hypothetical",
    )


def test_where_someone_was_or_was_not_is_a_row(read):
    result = read("On 9 May 2011 Ann Rudd was not in France. She was in Spain.")
    assert [(row.text, row.status, str(row.when.latest)) for row in result.entries] == [
        ("Ann Rudd was not in France", "negated", "2011-05-09"),
        ("Ann Rudd was in Spain", "happened", "2011-05-09"),
    ]


def test_life_dates_are_a_birth_and_a_death(read):
    result = read("Ida Roe (4 May 1801 - 2 June 1874) was a Welsh poet.")
    assert [(row.text, row.when.latest.year) for row in result.entries] == [
        ("Ida Roe was born", 1801),
        ("Ida Roe died", 1874),
    ]


def test_a_verb_and_its_noun_are_one_happening(read):
    result = read("The council held a meeting in Derby on 3 March 1920.")
    assert [(row.text, len(row.events)) for row in rows(result)] == [
        ("The council held a meeting in Derby", 2)
    ]


def test_tellings_with_different_dates_stay_apart(read):
    result = read("Voss visited Ghent in 1931. Voss visited Ghent in 1935.")
    assert [row.when.earliest.year for row in result.entries] == [1931, 1935]


@pytest.mark.parametrize("model", ["base", "fast", "plain"])
def test_what_matters_ranks_first_and_no_event_is_lost(model, request):
    nlp = request.getfixturevalue("fast" if model == "fast" else "base")
    doc = nlp(VOYAGE)
    if model == "plain":
        nlp.create_pipe("entries", config={"model": None})(doc)
    result = doc._.temporal
    best = sorted(result.entries, key=lambda row: -row.score)[:4]
    assert {row.events[0].text for row in best} == {"sailed", "landed", "married", "died"}
    assert result.minor_entries
    assert sorted(event.id for row in rows(result) for event in row.events) == sorted(
        event.id for event in result.events
    )


def test_entries_survive_storage_and_a_second_run(base):
    doc = base(VOYAGE)
    before = doc._.temporal.to_json()["entries"]
    (copy,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(base.vocab)
    assert copy._.temporal.to_json()["entries"] == before
    plain = pickle.loads(pickle.dumps(base.create_pipe("entries", config={"model": None})))
    assert plain(doc)._.temporal.to_json()["entries"] == plain(copy)._.temporal.to_json()["entries"]


def test_any_parse_gives_rows_made_of_the_texts_words(english):
    """Shuffled words give parses that no sentence would."""
    plain, rng = english.create_pipe("entries", config={"model": None}), random.Random(0)
    words = [*VOYAGE.split(), *'( ) " , , ; -- and if not to who that \n\n'.split(" ")]
    for doc in english.pipe(" ".join(rng.sample(words, rng.randint(1, 25))) for _ in range(60)):
        doc.spans["events"] = [doc[t.i : t.i + 1] for t in doc if t.is_alpha and rng.random() < 0.4]
        for row in rows(plain(doc)._.temporal):
            assert row.text
            new = set(re.findall(r"\w+", row.text.lower())) - set(
                re.findall(r"\w+", doc.text.lower())
            )
            assert new <= {"was", "were", "there"}


def test_it_names_what_it_needs(english):
    with pytest.raises(TemporalError, match="needs events and a parse"):
        english.create_pipe("entries", config={"model": None})(Doc(english.vocab, words=["Go"]))
