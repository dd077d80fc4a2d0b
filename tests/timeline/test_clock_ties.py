import numpy
import torch

from spacy_temporal.timelinks.clock.deciding import Stakes, decide
from spacy_temporal.timelinks.clock.options import N_SLOTS, NEVER


def test_of_windows_that_are_worth_the_same_the_likeliest_is_given():
    """Where every window is open to the past, none can be wrong. Rounding once chose."""
    rng, n_words = numpy.random.default_rng(0), 300
    days = numpy.full((n_words, N_SLOTS, 2), -NEVER)
    days[..., 1] = rng.integers(680_000, 690_000, (n_words, N_SLOTS))
    days[:, 0, 1] = NEVER
    logits = torch.tensor(rng.normal(size=(n_words, N_SLOTS**2)), dtype=torch.float32)
    found = decide(logits, days, Stakes(0.2, 0.3, 1.5))
    likeliest = logits.argmax(dim=1).numpy() % N_SLOTS
    is_closed = likeliest > 0
    assert is_closed.sum() > 200
    assert (numpy.array(found.lasts) == likeliest)[is_closed].all()
