"""Saved results about one fire, written out so that no model is needed."""

GEO = {"Hull": (53.74, -0.34), "Truro": (50.26, -5.05)}
ODD = '=SUM(A1) <b>Ada</b> & "http://example.org" \U0001f389\x0c'


def when(day=None, clock=None, last=None, basis="stated"):
    days = {"earliest": day, "latest": last or day, "basis": basis if day else None}
    return days | {"time": None, "clock": clock, "zone": None}


def span(text, words):
    return {"start": (start := text.index(words)), "end": start + len(words), "text": words}


def result(name, rows):
    """Each row is a sentence, its verb, its date, and the town that it puts Ada Finch in."""
    text = " ".join(row[0] for row in rows)
    events, entries, stays, places = [], [], [], []
    for number, (sentence, verb, date, town) in enumerate(rows, start=1):
        status = "negated" if " never " in sentence else "happened"
        facts = {"when": date, "until": when(), "status": status, "said_by": None}
        word, ids = span(text, verb), [f"l{number}"] if town else []
        events.append(
            {"id": f"e{number}", **word, "class": None, "length": None, **facts}
            | {"sentence": span(text, sentence)}
        )
        entries.append(
            {"id": f"c{number}", "events": [f"e{number}"], "text": sentence[:-1], **facts}
            | {"people": ["p1"] * ("Ada Finch" in sentence), "places": ids, "score": 0.9}
        )
        if town:
            geo = {"name": town, "country": "GB", "kind": "town", "source": "test", "score": 1}
            geo["lat"], geo["lon"] = GEO[town]
            mentions = [span(text, town)]
            places.append(
                {"id": ids[0], "name": town, "mentions": mentions, "within": None, "geo": geo}
            )
            stays.append(
                {"place": town, "place_id": ids[0], "arrival": date, "departure": date}
                | {"evidence": [], "support": [word], "said_by": None}
            )
    ada = {"name": "Ada Finch", "mentions": [span(text, "Ada Finch")]}
    return {
        **{"format": 1, "id": f"inquest/{name}", "text": text, "date": "1891-06-01", "meta": {}},
        **{"times": [], "relations": [], "frames": [], "whereabouts": [], "events": events},
        "timeline": [event["id"] for event in events],
        "pages": [{"start": 0, "end": len(text), "label": "p. 7"}],
        "people": [{"id": "p1", "kind": "person", **ada}],
        "places": places,
        "itineraries": [{"person": "p1", "stays": stays, "absences": [], **ada}],
        "entries": [entry for entry in entries if " sneezed" not in entry["text"]],
        "minor_entries": [x | {"score": 0.01} for x in entries if " sneezed" in x["text"]],
    }


def results():
    year = when("1889-01-01", last="1889-12-31")
    return [
        result(
            "clerk.pdf",
            [
                ("Ada Finch bought the mill in 1889.", "bought", year, None),
                ("Ada Finch dined in Hull at 21:30.", "dined", when("1891-05-04", "21:30"), "Hull"),
                (f"{ODD} burned.", "burned", when("1891-05-05", basis="carried"), None),
                ("The coroner sneezed.", "sneezed", when("1891-05-20"), None),
            ],
        ),
        result(
            "porter.txt",
            [
                ("Ada Finch sang in Truro at 21:30.", "sang", when("1891-05-04", "21:30"), "Truro"),
                ("The insurers never paid.", "paid", when(), None),
            ],
        ),
    ]
