"""Fit the weights by which `collect` tells whether two tellings are of one happening."""

from collections.abc import Sequence
from itertools import groupby

import numpy
from numpy import ndarray
from sklearn.linear_model import LogisticRegression

from ..collection.documents import read_document
from ..collection.similarity import Similarity
from ..collection.wording import Wording
from ..corpora.ecb import Article


def _examples(articles: Sequence[Article]) -> tuple[dict[str, ndarray], ndarray]:
    """Return the features of every pair of mentions, and which pairs are of one happening."""
    documents = [read_document(article.as_result()) for article in articles]
    for number, document in enumerate(documents):
        document.number = number
    tellings = [telling for document in documents for telling in document.tellings]
    names = [articles[t.document.number].events[t.quotations[0].words[0]] for t in tellings]
    labels, (a, b) = numpy.unique(names, return_inverse=True)[1], numpy.triu_indices(len(names), 1)
    return Wording(tellings, Similarity(documents)).features(a, b), labels[a] == labels[b]


def fit_weights(articles: Sequence[Article]) -> dict[str, float]:
    """Each topic stands for a user's folder."""
    topics = (list(own) for _, own in groupby(articles, lambda article: article.topic))
    features, labels = zip(*map(_examples, topics), strict=True)
    rows = numpy.concatenate([numpy.stack(list(each.values()), axis=1) for each in features])
    model = LogisticRegression(C=0.1, fit_intercept=False, solver="newton-cholesky")
    model.fit(rows, numpy.concatenate(labels))
    return {name: round(float(w), 3) for name, w in zip(features[0], model.coef_[0], strict=True)}
