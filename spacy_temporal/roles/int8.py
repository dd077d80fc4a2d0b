"""The role tagger with 8-bit matrix products, for wherever the encoder has them.

Each word is rounded by itself and integers add exactly, so many Docs can share a batch and no
result depends on it.
"""

import copy

import torch
from torch import Tensor, nn

from ..encoder.int8 import round_weights
from ..encoder.kernels import Weights, linear, product, scripted
from ..heads.recurrent import BiLSTM
from .model import RoleNetwork

_LEVELS = 127  # To each side of zero, for an LSTM's outputs, which lie between -1 and 1.
_BLOCK = 256
_LANES = 32  # Torch's sigmoid rounds differently in a tail of fewer numbers.


def _rounded(weight: Tensor, bias: Tensor) -> Weights:
    return round_weights(weight, bias, torch.ones(1, weight.shape[1]))


class _Linear(nn.Module):
    """Multiplies blocks of one size, which need one kernel and stay in the cache."""

    weights: Weights

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.weights, self.n_rows = _rounded(weight, bias), _BLOCK

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = torch.empty(len(inputs), len(self.weights.bias))
        for start in range(0, len(inputs), self.n_rows):
            block, target = inputs[start : start + self.n_rows], outputs[start:]
            n_real = len(block)
            if n_real < self.n_rows:
                block = nn.functional.pad(block, [0, 0, 0, -n_real % (self.n_rows // 4)])
            target[:n_real].copy_(linear(block, self.weights)[:n_real])
        return outputs


class _BiLSTM(nn.Module):
    """Steps through both directions of all rows at once, with no padding."""

    own: Weights

    def __init__(self, reader: BiLSTM) -> None:
        super().__init__()
        self.norm, self.half_width = reader.norm, reader.rightward.hidden_size
        # As tanh(x) = 2 sigmoid(2x) - 1, one sigmoid serves all four gates.
        scale = torch.tensor([1, 1, 2, 1] * 2).repeat_interleave(self.half_width)
        both = [lstm.all_weights[0] for lstm in (reader.rightward, reader.leftward)]
        inputs, own, input_biases, own_biases = zip(*both, strict=True)
        bias = (torch.cat(input_biases) + torch.cat(own_biases)) * scale
        self.inputs = _Linear(torch.cat(inputs) * scale[:, None], bias)
        self.own = _rounded(torch.block_diag(*own) * scale[:, None] / _LEVELS, bias)
        self.n_levels = _LEVELS

    def read_joined(self, words: Tensor, lengths: Tensor) -> Tensor:
        longest_first = lengths.argsort(descending=True)
        ends, lengths = lengths.cumsum(0)[longest_first], lengths[longest_first]
        is_live = torch.arange(int(lengths[0]))[:, None] < lengths
        steps, rows = is_live.nonzero().unbind(dim=1)
        # Each step's words, where a word has a row for each direction.
        pairs = [2 * ((ends - lengths)[rows] + steps), 2 * (ends[rows] - steps) - 1]
        order = torch.stack(pairs, dim=1).flatten()
        given = self.inputs(words).view(2 * len(words), -1)
        cell = torch.zeros(len(lengths), 2, self.half_width)
        output = cell
        outputs: list[Tensor] = []
        sizes: list[int] = (2 * is_live.sum(dim=1)).tolist()
        for own in order.split(sizes):
            n_rows = len(own) // 2
            rounded = output[:n_rows].flatten(1).mul(self.n_levels).add_(128.5)
            rounded = rounded.to(torch.int16).to(torch.uint8)
            gates = product(rounded, 128, self.own.packed, self.own.scales, self.own.zeros)
            gates.add_(given.index_select(0, own).view_as(gates)).sigmoid_()
            take, keep, new, show = gates.view(n_rows, 2, 4, -1).unbind(dim=2)
            cell = new.mul(2).sub_(1).mul_(take).add_(keep.mul_(cell[:n_rows]))
            output = cell.tanh().mul_(show)
            outputs.append(output)
        context = torch.empty(len(order), self.half_width)
        context.index_copy_(0, order, torch.cat(outputs).flatten(0, 1))
        return self.norm(context.view_as(words).add_(words))


def fits_int8(network: RoleNetwork) -> bool:
    readers = (each for each in network.modules() if isinstance(each, BiLSTM))
    return all(8 * reader.rightward.hidden_size % _LANES == 0 for reader in readers)


@torch.no_grad()
def round_network(network: RoleNetwork) -> RoleNetwork:
    """Return a copy for inference, whose `survey` and `rate` leave the GIL free.

    Its `project` stays in float32, for the states' outliers.
    """
    rounded = copy.copy(network)
    rounded._modules = network._modules | {
        "sentence_reader": _BiLSTM(network.sentence_reader),
        "is_predicate": _Linear(*network.is_predicate.parameters()),
        "parts": _Linear(*network.parts.parameters()),
        "frame_readers": nn.ModuleList(map(_BiLSTM, network.frame_readers)),  # type: ignore[arg-type]
        "tags": _Linear(*network.tags.parameters()),
    }
    return scripted(rounded)
