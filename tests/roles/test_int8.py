"""The role tagger's int8 copy, against the network that was trained."""

import pytest
import torch

from spacy_temporal.encoder.int8 import is_quicker
from spacy_temporal.roles.int8 import round_network
from spacy_temporal.roles.model import Query, RoleNetwork, join_queries, join_rows

pytestmark = pytest.mark.skipif(not is_quicker(), reason="Int8 is not used on this CPU.")

SENTENCES = [[0, 1, 2], [4], list(range(5, 305)), [305, 307]]


@pytest.fixture
def scores():
    torch.manual_seed(0)
    network = RoleNetwork(16, 3, 32, 24, 2, dropout=0.2).eval().requires_grad_(False)
    states = torch.randn(308, 16)

    def find(sentences, is_rounded):
        own = round_network(network) if is_rounded else network
        queries = [Query(words, len(words) // 2) for words in sentences]
        with torch.jit.optimized_execution(False):
            parts, _ = own.survey([states], *join_rows(sentences))
            return own.rate(parts, *join_queries(queries))

    return find


def test_it_stays_near_float32(scores):
    exact = scores(SENTENCES, is_rounded=False)
    assert 0 < (scores(SENTENCES, is_rounded=True) - exact).abs().max() < 0.15 * exact.std()


def test_no_bit_depends_on_the_batch(scores):
    alone = [scores([words], is_rounded=True) for words in SENTENCES]
    assert torch.equal(scores(SENTENCES, is_rounded=True), torch.cat(alone))


def test_this_torch_can_run_it_without_the_gil():
    network = RoleNetwork(16, 3, 32, 24, 2, dropout=0.2).eval()
    assert isinstance(round_network(network), torch.jit.ScriptModule)
