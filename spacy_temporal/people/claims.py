"""Whose words each quotation and each reported claim are, once it is known who is who."""

from collections.abc import Iterator
from itertools import islice

from spacy.tokens import Span, Token

from .entity import Entity
from .memory import Memory
from .quotations import Quotation
from .reports import subjectless_reports
from .words import FIRST, HE, SHE, WE, YOU

_REACH_TOKENS = 40
_MAX_RETOLD = 6  # Sentences.


def _just_spoken_of(memory: Memory, quotation: Quotation) -> Entity | None:
    """With no verb of saying, words are those of whoever the paragraph has just spoken of."""
    survey, start = memory.survey, quotation.span.start
    if start and survey.doc[start - 1].is_lower:  # A phrase within the writer's own sentence.
        return None
    for token in reversed(survey.doc[max(0, start - _REACH_TOKENS) : start]):
        if survey.quoted[token.i] or survey.paragraph[token.i] != survey.paragraph[start]:
            break
        mention = survey.at(token) if token.dep_ == "nsubj" and token.head.dep_ == "ROOT" else None
        if mention and survey.sentence[token.i] != survey.sentence[start]:
            return memory.entity_of.get(mention)
    return None


def _next_in_dialogue(turns: list[tuple[Span, Entity | None]], span: Span) -> Entity | None:
    """Two speakers take turns."""
    if len(turns) < 2 or span.start - turns[-1][0].end > 8:
        return None
    (earlier, speaker), (last, other) = turns[-2:]
    return speaker if speaker is not other and last.start - earlier.end < _REACH_TOKENS else None


def _quoted(memory: Memory, last_report: dict[int, Entity]) -> Iterator[tuple[Span, Entity]]:
    survey = memory.survey
    turns: list[tuple[Span, Entity | None]] = []
    for quotation in survey.quotations:
        span = quotation.span
        if quotation.opening and turns:
            speaker = memory.speaker(quotation.opening) or turns[-1][1]
            turns[-1] = span, speaker
        else:
            # In the news, a quotation that stands alone bears out the report before it.
            is_alone = len(span) > 8 and bool(span[0].is_sent_start)
            speaker = (
                memory.speaker(quotation)
                or _just_spoken_of(memory, quotation)
                or _next_in_dialogue(turns, span)
                or (last_report.get(survey.paragraph[span.start] - 1) if is_alone else None)
            )
            turns.append((span, speaker))
        if speaker:
            yield span, speaker


def _last_named(memory: Memory, verb: int) -> Entity | None:
    """Return who is meant by "Says he left", in notes that leave out their subjects."""
    survey, other = memory.survey, None
    for token in reversed(survey.doc[max(0, verb - 2 * _REACH_TOKENS) : verb]):
        mention = survey.at(token)
        entity = memory.entity_of.get(mention) if mention else None
        if not mention or not entity or entity.is_writer or entity.is_plural:
            continue
        if mention.form in (HE, SHE) or mention.name:
            if mention.is_subject:
                return entity
            other = other or entity
    return other


def _is_second_hand(sentence: Span, verb: Token) -> bool:
    """After "he said", "He had left" is still his story, but "He hurried on" is the writer's."""
    children = list(sentence.root.children)
    is_shifted = any(c.dep_ == "aux" and c.lower_ in ("had", "would") for c in children)
    is_note = not any(child.dep_.startswith("nsubj") for child in children)
    return is_shifted or is_note or verb.tag_ == "VBZ"


def _retold(memory: Memory, claim: Span, verb: Token, speaker: Entity) -> Iterator[Span]:
    """Yield the sentences after a claim that go on telling what its speaker did."""
    survey, doc = memory.survey, claim.doc
    own = (survey.at(token) for token in claim)
    if not any(m and m.form in (HE, SHE) and memory.entity_of.get(m) is speaker for m in own):
        return
    start = claim[-1].sent.end
    for _ in range(_MAX_RETOLD):
        if start >= len(doc) or survey.paragraph[start] != survey.paragraph[claim.start]:
            return
        sentence = doc[start].sent
        mentions = list(filter(None, map(survey.at, sentence)))
        if any(m.form in (FIRST, WE, YOU) or survey.quoted[m.at] for m in mentions):
            return
        subjects = islice((m for m in mentions if m.is_subject), 1)
        if any(memory.entity_of.get(m) is not speaker or m.form not in (HE, SHE) for m in subjects):
            return
        if not _is_second_hand(sentence, verb):
            return
        yield sentence
        start = sentence.end


def find_claims(memory: Memory) -> Iterator[tuple[Span, Entity]]:
    survey = memory.survey
    sources = ((span, survey.at(source)) for span, source in survey.reports)
    reports = [(span, m.head.head, memory.entity_of.get(m)) for span, m in sources if m]
    for span, verb in subjectless_reports(survey.doc):
        reports.append((span, verb, None if survey.quoted[verb.i] else _last_named(memory, verb.i)))
    last_report: dict[int, Entity] = {}  # For each paragraph.
    starts = {survey.sentence[span.start] for span, *_ in reports}
    for span, verb, speaker in reports:
        if speaker:
            last_report[survey.paragraph[span.start]] = speaker
            yield span, speaker
            for sentence in _retold(memory, span, verb, speaker):
                if survey.sentence[sentence.start] in starts:
                    break
                yield sentence, speaker
    yield from _quoted(memory, last_report)
