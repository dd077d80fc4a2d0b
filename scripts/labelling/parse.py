"""Parse each passage in the queue, and save what its sheet needs. No answer of ours is saved."""

import json
from pathlib import Path

from spacy.tokens import Doc, DocBin

import spacy_temporal
from spacy_temporal.encoder.pipe import cache_states

FOLDER = Path("work/labelling")


def _parse(doc: Doc) -> dict[str, list]:
    spans = {
        key: [(span.start_char, span.end_char) for span in doc.spans[key]]
        for key in ("events", "times")
    }
    tokens = [
        (t.idx, t.text, t.lemma_, t.tag_, t.dep_, t.head.i, t.ent_iob_, t.ent_type_) for t in doc
    ]
    return {**spans, "tokens": tokens}


def main() -> None:
    nlp = cache_states(spacy_temporal.load(only=["events", "times"]), Path("work/states"))
    for name in ("parses", "docs"):
        (FOLDER / name).mkdir(exist_ok=True)
    while True:  # The queue may grow meanwhile.
        queue = json.loads((FOLDER / "queue.json").read_text(encoding="utf-8"))
        waiting = (each for each in queue if not (FOLDER / f"parses/{each['id']}.json").exists())
        if not (passage := next(waiting, None)):
            return
        doc = nlp(passage["text"])
        DocBin(docs=[doc]).to_disk(FOLDER / f"docs/{passage['id']}.spacy")
        partial = FOLDER / "parses/partial"
        partial.write_text(json.dumps(_parse(doc)), encoding="utf-8")
        partial.replace(FOLDER / f"parses/{passage['id']}.json")


if __name__ == "__main__":
    main()
