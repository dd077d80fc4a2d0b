"""A tiny encoder, and a few labelled texts for it to learn by heart."""

import spacy
import torch
from spacy.tokens import Span
from thinc.api import Adam, fix_random_seed
from tokenizers import ByteLevelBPETokenizer
from transformers import RobertaConfig, RobertaModel, RobertaTokenizer

from spacy_temporal.annotations import storage
from spacy_temporal.annotations.storage import Answer, Frame, Link, TimeLink, Whereabout
from spacy_temporal.corpora.examples import make_example
from spacy_temporal.temprel.templates import fine_templates

TEXT = "Anna sang in Paris on Monday. Tom had flown to Oslo."
OTHER = "Maria slept in London on Friday. Peter then drove to Berlin."
HEADS = {
    "event_detector": ("event_detector", "SpanTagger", {}),
    "timex": ("timex", "SpanTagger", {}),
    "start_relations": ("temprel", "PairClassifier", {"scheme": "start"}),
    "interval_relations": ("temprel", "PairClassifier", {"scheme": "interval"}),
    "semantic_roles": ("semantic_roles", "RoleTagger", {}),
    "spatial_inference": ("spatial_inference", "SpatialClassifier", {}),
    "time_linker": ("time_linker", "TimeLinker", {}),
}
SMALL = {
    "RoleTagger": {"sentence_width": 32, "frame_width": 32, "frame_depth": 1},
    "SpatialClassifier": {"hidden_width": 16, "n_readers": 2},
}
LISTENER = {"@architectures": "spacy_temporal.EncoderListener.v1"}


def save_encoder(folder, seed=0, width=16):
    bpe = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    texts = [f" {text}" for text in (TEXT, OTHER, *fine_templates().values())]
    bpe.train_from_iterator(texts, 500, 1, show_progress=False, special_tokens=special)
    bpe.save_model(str(folder))
    RobertaTokenizer.from_pretrained(folder).save_pretrained(folder)
    torch.manual_seed(seed)
    config = RobertaConfig(
        vocab_size=bpe.get_vocab_size(),
        hidden_size=width,
        num_hidden_layers=12,
        num_attention_heads=2,
        intermediate_size=4 * width,
        max_position_embeddings=514,
        type_vocab_size=1,
        hidden_dropout_prob=0.02,
    )
    RobertaModel(config).save_pretrained(folder)
    return folder


def labelled(english, text):
    doc = english(text)

    def span(start, end, label=""):
        return Span(doc, start, end, label)

    first, second = span(1, 2, "OCCURRENCE"), span(9, 10, "OCCURRENCE")
    doc.spans["events"], doc.spans["times"] = [first, second], [span(5, 6, "DATE")]
    for scheme in storage.SCHEMES:
        storage.set_links(doc, scheme, [Link(first, second, "AFTER" if text == TEXT else "BEFORE")])
    storage.set_time_links(
        doc, [TimeLink(first, span(5, 6), "IS_INCLUDED"), TimeLink(second, None, "BEFORE")]
    )
    roles = [span(0, 1, "ARG0"), span(2, 4, "ARGM-LOC"), span(4, 6, "ARGM-TMP")]
    storage.set_frames(
        doc,
        [
            Frame(span(1, 2, "V"), roles),
            Frame(span(9, 10, "V"), [span(7, 8, "ARG0"), span(10, 12, "ARG4")]),
        ],
    )
    stay = (Answer("yes", "hours"), Answer("yes", "entire"), Answer("unk"))
    trip = (Answer("no"), Answer("no"), Answer("yes", "days"))
    storage.set_whereabouts(
        doc,
        [
            Whereabout(span(0, 1), span(3, 4), first, stay),
            Whereabout(span(7, 8), span(11, 12), second, trip),
        ],
    )
    return doc


def examples(english):
    given = ["predicates", "roles", "times"]
    return [make_example(labelled(english, text), given, parsed=True) for text in (TEXT, OTHER)]


def add_encoder(nlp, folder, **settings):
    model = {"@architectures": "spacy_temporal.Encoder.v1", "name": str(folder), **settings}
    return nlp.add_pipe("temporal_encoder", config={"model": model})


def add_head(nlp, name, tok2vec=LISTENER):
    factory, network, settings = HEADS[name]
    model = {
        "@architectures": f"spacy_temporal.{network}.v1",
        "tok2vec": tok2vec,
        "dropout": 0.0,
        **SMALL.get(network, {}),
    }
    return nlp.add_pipe(factory, name, config={"model": model, **settings})


def pipeline(encoder, heads=HEADS):
    nlp = spacy.blank("en")
    add_encoder(nlp, encoder, learn_rate_scale=0.05)
    for name in heads:
        add_head(nlp, name)
    return nlp


def fit(nlp, get_examples, n_steps=60):
    """Train in the way that spaCy's manual shows, and return the first and last losses."""
    fix_random_seed(0)
    batch = get_examples()
    nlp.initialize(lambda: batch)
    optimizer = Adam(0.01)
    losses = [nlp.update(batch, sgd=optimizer) for _ in range(n_steps)]
    return losses[0], losses[-1]
