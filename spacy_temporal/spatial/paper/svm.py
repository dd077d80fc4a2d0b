"""The paper's classifier: an RBF SVM for each anchor, on its 27 features.

scikit-learn fits the SVMs. Only their numbers are kept, so that loading unpickles nothing.
"""

import json
from collections.abc import Sequence
from itertools import product

import numpy
import safetensors.numpy
from scipy.sparse import csr_matrix
from spacy.util import registry

from ...errors import TemporalError
from ...heads.calibration import fit_temperature
from ..candidates.pairs import Candidate
from ..questions import QUESTIONS
from .features import GROUPS, paper_features

_COSTS = (1.0, 4.0, 16.0)
_GAMMAS = (0.02, 0.08)
_TUNING_PAIRS = 1200  # Cross-validation on all of a large set would take hours.
_NEVER = -1e3  # The decision value of an option that the training data lack.


class SpatialSvms:
    """One-against-the-rest SVMs for each question. Every feature is one-hot."""

    def __init__(self, groups: Sequence[str], n_folds: int) -> None:
        if not groups or set(groups) - set(GROUPS):
            raise TemporalError(f"features must list some of {list(GROUPS)}, not {list(groups)}.")
        self.groups, self.n_folds = list(groups), n_folds
        self.columns: dict[str, int] = {}
        self.settings: dict[str, dict[str, float]] = {}
        self.arrays: dict[str, numpy.ndarray] = {}

    def _encode(self, candidates: Sequence[Candidate], *, grow: bool = False) -> numpy.ndarray:
        """Return each feature's column. A value unseen in training gets the one past the last."""
        rows = [
            [f"{n}={value}".lower() for n, value in enumerate(paper_features(each, self.groups))]
            for each in candidates
        ]
        for name in (name for row in rows for name in row) if grow else ():
            self.columns.setdefault(name, len(self.columns))
        return numpy.array([[self.columns.get(n, len(self.columns)) for n in row] for row in rows])

    def _distances(self, rows: numpy.ndarray) -> numpy.ndarray:
        """Return squared distances to the training rows: 2 for each feature that differs."""

        def one_hot(codes: numpy.ndarray) -> csr_matrix:
            starts = numpy.arange(0, codes.size + 1, codes.shape[1])
            shape = (len(codes), len(self.columns) + 1)
            return csr_matrix((numpy.ones(codes.size), codes.ravel(), starts), shape=shape)

        shared = (one_hot(rows) @ one_hot(self.arrays["rows"]).T).toarray()
        return 2 * (rows.shape[1] - shared)

    def fit(
        self, candidates: Sequence[Candidate], targets: numpy.ndarray, documents: Sequence[str]
    ) -> None:
        """Choose C and gamma for each anchor by cross-validation, with no document in two folds."""
        self.columns, self.settings = {}, {}
        self.arrays = {"rows": self._encode(candidates, grow=True).astype("int32")}
        distances = self._distances(self.arrays["rows"])
        for column, (question, options) in enumerate(QUESTIONS.items()):
            asked = numpy.flatnonzero(targets[:, column] >= 0)
            own, truth = distances[numpy.ix_(asked, asked)], targets[asked, column]
            # A duration takes the settings of its anchor.
            settings = self.settings.get(question.removesuffix("_for")) or self._tune(
                own, truth, numpy.array(documents)[asked], len(options)
            )
            kernel = numpy.exp(-settings["gamma"] * own)
            weights = numpy.zeros((len(targets), len(options)), dtype="float32")
            weights[asked], bias = _fit_svms(kernel, truth, len(options), settings["C"])
            self.settings[question] = settings
            self.arrays.update({f"{question}/weights": weights, f"{question}/bias": bias})

    def _tune(
        self, distances: numpy.ndarray, truth: numpy.ndarray, groups: numpy.ndarray, n_options: int
    ) -> dict[str, float]:
        from sklearn.metrics import f1_score
        from sklearn.model_selection import GroupKFold

        best, best_f = {"C": _COSTS[1], "gamma": _GAMMAS[1], "temperature": 1.0}, -1.0
        if (n_folds := min(self.n_folds, len(set(groups)))) < 2:
            return best
        if len(truth) > _TUNING_PAIRS:
            sample = numpy.random.default_rng(0).permutation(len(truth))[:_TUNING_PAIRS]
            distances, truth, groups = (
                distances[numpy.ix_(sample, sample)],
                truth[sample],
                groups[sample],
            )
            n_folds = min(n_folds, len(set(groups)))
        folds = list(GroupKFold(n_folds).split(truth, groups=groups))
        for gamma, cost in product(_GAMMAS, _COSTS):
            kernel = numpy.exp(-gamma * distances)
            values = numpy.zeros((len(truth), n_options))
            for train, held in folds:
                seen = kernel[numpy.ix_(train, train)]
                weights, bias = _fit_svms(seen, truth[train], n_options, cost)
                values[held] = kernel[numpy.ix_(held, train)] @ weights + bias
            f_score = f1_score(truth, values.argmax(axis=1), average="weighted")
            if f_score > best_f:
                temperature = fit_temperature(values.clip(-3, 3), truth)
                best, best_f = {"C": cost, "gamma": gamma, "temperature": temperature}, f_score
        return best

    def logits(self, candidates: Sequence[Candidate]) -> list[numpy.ndarray]:
        """Return calibrated (n_candidates, n_options) for each question."""
        distances = self._distances(self._encode(candidates))
        logits = []
        for question in QUESTIONS:
            settings = self.settings[question]
            values = numpy.exp(-settings["gamma"] * distances) @ self.arrays[f"{question}/weights"]
            logits.append((values + self.arrays[f"{question}/bias"]) / settings["temperature"])
        return logits

    def to_files(self) -> dict[str, bytes]:
        cfg = {"groups": self.groups, "settings": self.settings, "columns": list(self.columns)}
        return {
            "cfg.json": json.dumps(cfg).encode(),
            "model.safetensors": safetensors.numpy.save(self.arrays),
        }

    def from_files(self, files: dict[str, bytes]) -> None:
        cfg = json.loads(files["cfg.json"])
        self.groups, self.settings = cfg["groups"], cfg["settings"]
        self.columns = {name: index for index, name in enumerate(cfg["columns"])}
        self.arrays = safetensors.numpy.load(files["model.safetensors"])


def _fit_svms(
    kernel: numpy.ndarray, truth: numpy.ndarray, n_options: int, cost: float
) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Return the weight of each training row, and the bias, in each option's decision value."""
    from sklearn.svm import SVC

    weights, bias = numpy.zeros((len(truth), n_options)), numpy.full(n_options, _NEVER)
    present = numpy.unique(truth)
    for option in present:
        if len(present) == 1:
            bias[option] = 0.0
        else:
            svm = SVC(C=cost, kernel="precomputed").fit(kernel, truth == option)
            weights[svm.support_, option], bias[option] = svm.dual_coef_[0], svm.intercept_[0]
    return weights, bias


@registry.architectures("spacy_temporal.SpatialSVM.v1")
def build_spatial_svms(features: list[str] | None = None, n_folds: int = 10) -> SpatialSvms:
    """`features` chooses among basic, lexical, heads and semantic. The default is all four."""
    return SpatialSvms(list(GROUPS) if features is None else features, n_folds)
