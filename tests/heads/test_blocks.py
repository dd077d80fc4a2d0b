import pytest
import torch

from spacy_temporal.encoder.threads import one_thread
from spacy_temporal.heads.parts import map_blocks


@pytest.mark.parametrize("shape", [(768, 128), (288, 288), (128, 15)])
def test_no_bit_of_a_row_depends_on_the_other_rows(shape):
    torch.manual_seed(0)
    layer = torch.nn.Linear(*shape).requires_grad_(False)
    groups = [torch.randn(n, shape[0]) for n in (1, 0, 95, 7, 200, 96)]
    with one_thread():
        alone = torch.cat([map_blocks(layer, rows) for rows in groups])
        assert torch.equal(map_blocks(layer, *groups), alone)
    torch.testing.assert_close(alone, layer(torch.cat(groups)))
