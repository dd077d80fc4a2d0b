import pytest
import torch

from spacy_temporal.encoder.threads import one_thread
from spacy_temporal.heads.parts import map_blocks
from spacy_temporal.heads.rows import JoinedRows


@pytest.mark.parametrize("shape", [(768, 128), (288, 288), (128, 15)])
def test_no_bit_of_a_row_depends_on_the_other_rows(shape):
    torch.manual_seed(0)
    layer = torch.nn.Linear(*shape).requires_grad_(False)
    groups = [torch.randn(n, shape[0]) for n in (1, 0, 95, 7, 200, 96)]
    with one_thread():
        alone = torch.cat([map_blocks(layer, rows) for rows in groups])
        assert torch.equal(map_blocks(layer, *groups), alone)
    torch.testing.assert_close(alone, layer(torch.cat(groups)))


def test_joined_rows_stand_for_the_whole_copy():
    layers = torch.randn(9, 3, 4)[:, ::2]
    rows, whole, index = JoinedRows(layers), layers.flatten(1), torch.tensor([7, 0, 7])
    for use in (
        lambda each: each[2],
        lambda each: each[2:5],
        lambda each: each[index[None]],
        lambda each: each[:, 3:6],
        lambda each: each.index_select(0, index),
        lambda each: each.index_select(1, index),
        lambda each: each.sum(dim=0),
        lambda each: torch.cat([each, each]),
        lambda each: map_blocks(torch.neg, each),
    ):
        assert torch.equal(use(rows), use(whole))
