"""TEMPLATE's imitation losses.

Both take the student's and the teacher's (n_pairs, n_layers, 2 * width): in each layer, the two
events' states side by side. They average over pairs where the paper sums, so that beta does not
depend on the batch size.
"""

from torch import Tensor
from torch.nn.functional import normalize


def _layer_errors(student: Tensor, teacher: Tensor) -> Tensor:
    """Return (n_pairs, n_layers): the mean squared difference of the unit vectors."""
    return (normalize(student, dim=-1) - normalize(teacher, dim=-1)).square().mean(dim=-1)


def mse(student: Tensor, teacher: Tensor) -> Tensor:
    """Equation 1: every layer weighs the same."""
    return _layer_errors(student, teacher).mean()


def cosine_balanced_mse(student: Tensor, teacher: Tensor) -> Tensor:
    """Equations 2 and 3: for each pair, a layer weighs its share of the cosine distance."""
    errors = _layer_errors(student, teacher)
    # Between unit vectors, the squared difference is 2 * (1 - cosine), so the shares are the same.
    # They are weights, and pass no gradient.
    weights = normalize(errors.detach(), p=1, dim=1)
    return (weights * errors).sum(dim=1).mean()


LOSSES = {"mse": mse, "c-mse": cosine_balanced_mse}
