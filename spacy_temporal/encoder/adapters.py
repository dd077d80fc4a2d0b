"""Low-rank adapters (LoRA; Hu et al. 2021), so that a tuned encoder is a few megabytes."""

import torch
from torch import Tensor, nn


class AdaptedLinear(nn.Module):
    """A frozen linear layer plus a trainable low-rank update."""

    def __init__(self, base: nn.Linear, rank: int, alpha: float) -> None:
        super().__init__()
        self.base = base
        self.scale = alpha / rank
        bound = base.in_features**-0.5
        self.down = nn.Parameter(torch.empty(rank, base.in_features).uniform_(-bound, bound))
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))
        self.merged = False

    def set_merged(self, merged: bool) -> None:
        """Fold the update into the base weights, which makes it free, or take it out to train."""
        if merged != self.merged:
            with torch.no_grad():
                scale = self.scale if merged else -self.scale
                # Through `data`, as a batch may be waiting to go back through these weights.
                self.base.weight.data.addmm_(self.up, self.down, alpha=scale)
            self.merged = merged

    def forward(self, inputs: Tensor) -> Tensor:
        if self.merged:
            return self.base(inputs)
        flat = inputs.flatten(end_dim=-2)
        outputs = self.base(flat)
        # Autocast leaves the arguments of an in-place product as they are.
        outputs.addmm_(flat @ self.down.T, self.up.T.to(outputs.dtype), alpha=self.scale)
        return outputs.unflatten(0, inputs.shape[:-1])


def base_linear(layer: nn.Module) -> nn.Module:
    return layer.base if isinstance(layer, AdaptedLinear) else layer


def add_adapters(module: nn.Module, rank: int, alpha: float) -> None:
    """Freeze the module, and give each of its linear layers an adapter."""
    module.requires_grad_(False)
    for parent in list(module.modules()):
        for name, child in list(parent.named_children()):
            if isinstance(child, nn.Linear):
                setattr(parent, name, AdaptedLinear(child, rank, alpha))


def set_merged(module: nn.Module, merged: bool) -> None:
    for layer in module.modules():
        if isinstance(layer, AdaptedLinear):
            layer.set_merged(merged)
