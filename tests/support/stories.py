"""Made-up results, built sentence by sentence with no model."""

import calendar
import random
from datetime import date, timedelta

TOWNS = {
    "Bergen": ("NO", 60.39, 5.32),
    "Tromsø": ("NO", 69.65, 18.96),
    "Zürich": ("CH", 47.37, 8.55),
    "Lisbon": ("PT", 38.72, -9.13),
    "Hull": ("GB", 53.74, -0.34),
    "Madrid": ("ES", 40.42, -3.70),
    "Auckland": ("NZ", -36.85, 174.76),
    "Honolulu": ("US", 21.31, -157.86),
}


def window(text="", basis="stated", time=None):
    """Take such as `1899`, `1899-05`, `1899-05-03 14:20` or `1892..1898`."""
    days, _, clock = text.partition(" ")
    first, last = days.split("..") if ".." in days else (days, days)
    if len(last) == 7:
        last += f"-{calendar.monthrange(int(last[:4]), int(last[5:]))[1]}"
    return {
        "earliest": (first + "-01-01")[:10] if first else None,
        "latest": (last + "-12-31")[:10] if last else None,
        "basis": basis if text else None,
        "time": time,
        "clock": clock or None,
        "zone": None,
    }


class Story:
    def __init__(self, name, written=None, author=None, towns=TOWNS):
        lists = "events times relations frames whereabouts itineraries timeline pages sections"
        self.towns = towns
        self.result = {"format": 1, "id": name, "text": "", "date": written, "author": author}
        self.result |= {"title": None, "meta": {}}
        self.result |= {x: [] for x in f"{lists} people places entries minor_entries".split()}

    def _span(self, words):
        start = self.result["text"].index(words, self._start)
        return {"start": start, "end": start + len(words), "text": words}

    def _named(self, key, name, **facts):
        known = self.result[key]
        if not (found := next((each for each in known if each["name"] == name), None)):
            number = f"{'p' if key == 'people' else 'l'}{len(known) + 1}"
            known.append(found := {"id": number, "name": name, "mentions": [], **facts})
        if name in self.result["text"][self._start :] and self._span(name) not in found["mentions"]:
            found["mentions"].append(self._span(name))
        return found["id"]

    def _person(self, name):
        return name and self._named("people", name, kind="person")

    def _place(self, name):
        geo = dict(zip(("country", "lat", "lon"), self.towns.get(name, ()), strict=False))
        geo = geo and geo | {"name": name, "kind": "town", "source": "GeoNames", "score": 1.0}
        return self._named("places", name, within=None, geo=geo or None)

    def tell(self, sentence, word, when="", who=(), where=(), *, time=None, score=0.8, **facts):
        """Add a sentence and its entry. `facts` may be `basis`, `status`, `said_by` and `minor`."""
        result = self.result
        self._start = len(result["text"])
        result["text"] += sentence + ("\n\n" if len(result["events"]) % 3 == 2 else " ")
        number = len(result["events"]) + 1
        if time:
            result["times"].append({"id": f"t{number}", "type": "DATE", "value": None})
            result["times"][-1] |= self._span(time)
        shared = {"when": window(when, facts.get("basis", "stated"), time and f"t{number}")}
        shared |= {"until": window(), "status": facts.get("status", "happened")}
        shared["said_by"] = self._person(facts.get("said_by"))
        self._word = self._span(word)
        result["events"].append(
            {"id": f"e{number}", **self._word, "class": "OCCURRENCE", "length": None, **shared}
            | {"sentence": {"start": self._start, "end": self._start + len(sentence)}}
        )
        result["timeline"].append(f"e{number}")
        result["minor_entries" if facts.get("minor") else "entries"].append(
            {"id": f"c{number}", "events": [f"e{number}"], "text": sentence.rstrip("."), **shared}
            | {"people": list(map(self._person, who)), "places": list(map(self._place, where))}
            | {"score": score}
        )
        return self

    def stay(self, who, where, arrival, departure, key="stays"):
        """Add a stay, which the last sentence shows."""
        person, itineraries = self._person(who), self.result["itineraries"]
        if not (own := next((each for each in itineraries if each["person"] == person), None)):
            own = {"name": who, "person": person, "mentions": [], "stays": [], "absences": []}
            itineraries.append(own)
        own[key].append(
            {"place": where, "place_id": self._place(where), "evidence": []}
            | {"said_by": self.result["events"][-1]["said_by"]}
            | {"arrival": window(arrival), "departure": window(departure), "support": [self._word]}
        )
        return self


def many_stories(n_documents, n_entries, n_people=300, n_towns=400):
    """Yield results with `n_entries` entries each, a stay for every fourth, and no two alike."""
    chance = random.Random(0)

    def word():
        return "".join(chance.choice("bdfglmnprstv") + chance.choice("aeiou") for _ in range(4))

    people = [f"{word()} {word()}".title() for _ in range(n_people)]
    towns = {
        word().title(): ("FR", chance.uniform(36, 60), chance.uniform(-8, 40))
        for _ in range(n_towns)
    }
    verbs = "reached visited left sold bought built met signed painted repaired".split()
    for number in range(n_documents):
        story = Story(f"archive/letter-{number:03}.txt", towns=towns)
        day, cast = date(1850, 1, 1) + timedelta(number * 40), chance.sample(people, 3)
        for n in range(n_entries):
            day += timedelta(chance.randrange(1, 4))
            who, town, verb = chance.choice(cast), chance.choice(list(towns)), chance.choice(verbs)
            rest = " ".join(word() for _ in range(chance.randrange(3, 14)))
            story.tell(f"{who} {verb} the {rest} at {town}.", verb, str(day), [who], [town])
            if n % 4 == 0:
                story.stay(who, town, str(day), str(day + timedelta(1)))
        yield story.result
