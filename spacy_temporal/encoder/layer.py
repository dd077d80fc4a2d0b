"""One BERT layer's forward pass, for those who multiply by its weights in a way of their own."""

from collections.abc import Callable
from typing import Any

from torch import Tensor, nn

# From a product's name, its linear layer and its input rows, to new output rows.
Project = Callable[[str, nn.Module, Tensor], Tensor]
# From queries, keys and values, each (1, n_heads, n_rows, head_width), to what the queries see.
Attend = Callable[[Tensor, Tensor, Tensor], Tensor]


def run_layer(
    layer: Any,
    context: Tensor,
    project: Project,
    attend: Attend,
    n_rows: int | None = None,
    dropout: Callable[[Tensor], Tensor] = lambda rows: rows,
) -> Tensor:
    """Return new states for the last `n_rows` of `context`, or for all of it."""
    own, hidden = layer.attention.self, context[-n_rows:] if n_rows else context
    query, key, value = (
        project(name, getattr(own, name), inputs)
        .unflatten(1, (own.num_attention_heads, -1))
        .transpose(0, 1)[None]
        for name, inputs in (("query", hidden), ("key", context), ("value", context))
    )
    seen = attend(query, key, value)[0].transpose(0, 1).flatten(start_dim=1)
    mixed = project("mix", layer.attention.output.dense, seen)
    hidden = layer.attention.output.LayerNorm(dropout(mixed).add_(hidden))
    inner = nn.functional.gelu(project("widen", layer.intermediate.dense, hidden))
    narrowed = project("narrow", layer.output.dense, inner)
    return layer.output.LayerNorm(dropout(narrowed).add_(hidden))
