"""`spacy_temporal.relate`."""

import torch
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations.storage import INVERSES, Link, get_links
from ..encoder.pipe import TemporalEncoder
from ..encoder.threads import one_thread
from ..errors import TemporalError
from .pipe import RelationClassifier


def _sentences_of(span: Span) -> Span:
    if not span.doc.has_annotation("SENT_START"):
        return span.doc[:]
    return span.doc[span[0].sent.start : span[-1].sent.end]


def join_sentences(source: Span, target: Span) -> tuple[Span, Span]:
    """Copy two spans into a new Doc that holds only their sentences, as TEMPLATE's passage does."""
    first, second = _sentences_of(source), _sentences_of(target)
    if source.doc is target.doc and second.start < first.end:
        parts, target_shift = [source.doc[first.start : max(first.end, second.end)]], -first.start
    else:
        parts, target_shift = [first, second], len(first) - second.start
    doc = Doc(
        source.vocab,
        words=[token.text for part in parts for token in part],
        spaces=[bool(t.whitespace_) or t.i == part.end - 1 for part in parts for t in part],
        sent_starts=[bool(t.is_sent_start) for part in parts for t in part],
    )
    return (
        doc[source.start - first.start : source.end - first.start],
        doc[target.start + target_shift : target.end + target_shift],
    )


def _classify(nlp: Language, source: Span, target: Span, scheme: str) -> Link:
    pipes = [pipe for _, pipe in nlp.pipeline]
    found = (p for p in pipes if isinstance(p, RelationClassifier) and p.scheme == scheme)
    if (classifier := next(found, None)) is None:
        raise TemporalError(
            f"The pipeline has no 'temprel' component with scheme '{scheme}'. The one from "
            "spacy_temporal.load() has the schemes 'start' and 'interval'."
        )
    if source.doc is target.doc:
        for link in get_links(source.doc, scheme):
            if [(s.start, s.end) for s in link[:2]] == [(s.start, s.end) for s in (source, target)]:
                return link
    pair = join_sentences(source, target)
    for pipe in pipes[: pipes.index(classifier)]:
        if isinstance(pipe, TemporalEncoder) or classifier.name in getattr(
            pipe, "listener_map", ()
        ):
            pipe(pair[0].doc)
    with torch.no_grad(), one_thread():
        return classifier.classify([(classifier.read_states(pair[0].doc), [pair])])[0][0]


def relate(nlp: Language, a: Span, b: Span, *, scheme: str = "start") -> Link:
    """Say how `a` stands to `b` in time: the label BEFORE means that `a` comes first.

    The spans need not be events, nor near each other. A pair that the pipeline has labelled
    keeps its label; any other is read from the two spans' sentences alone.
    """
    if not all(isinstance(span, Span) and span.text.strip() for span in (a, b)):
        raise TemporalError("relate needs two Spans with words in them, such as doc[2:3].")
    if a.doc is b.doc and (b.start, b.end) < (a.start, a.end):
        link = relate(nlp, b, a, scheme=scheme)
        return Link(a, b, INVERSES.get(link.label, link.label), link.score)
    return _classify(nlp, a, b, scheme)._replace(source=a, target=b)
