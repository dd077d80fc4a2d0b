"""The transformer as a torch module: wordpieces in, one state for each token out."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, nullcontext, suppress
from functools import partial
from typing import Any, Self

import torch
from spacy.util import minibatch
from torch import Tensor, nn

from ..errors import TemporalError
from .adapters import AdaptedLinear, add_adapters, set_merged
from .base_model import find_base_model, load_base_model, map_weights
from .hardware import half_precision, rows_at_once, training_row
from .int8 import Int8Transformer, fits_int8, largest_weight
from .spilling import make_room
from .threads import Crew, one_thread
from .windows import Pieces, Window, cut_windows

Rows = list[list[Window]]

_ROWS_MAPPED = 32

# Shows int8 how large each dimension tends to be. Any ordinary text would do.
_PROBE = (
    ' On 3 May 1850, Dr. Ada Lind said: "We will leave Oslo soon." Prices had risen 4% since the'
    " war, and she did not return for two years."
)


class EncoderNetwork(nn.Module):
    def __init__(
        self,
        *,
        name: str,
        revision: str | None,
        layers: Sequence[int],
        window_pieces: int,
        adapter_rank: int,
        adapter_alpha: float,
        dropout: float | None = None,
        imitated_layers: Sequence[int] = (),
        fixed_layers: int = 0,
    ) -> None:
        super().__init__()
        self.transformer: Any
        self.base_folder = find_base_model(name, revision)
        self.transformer, tokenizer = load_base_model(self.base_folder)
        for module in self.transformer.modules() if dropout is not None else ():
            if isinstance(module, nn.Dropout) and module.p:
                module.p = dropout or 0.0
        self.tokenizer = tokenizer.backend_tokenizer
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.brackets = tokenizer.cls_token_id, tokenizer.sep_token_id
        config = self.transformer.config
        self.layers, self.training_layers = list(layers), [*imitated_layers, *layers]
        if any(abs(n) > config.num_hidden_layers for n in self.training_layers):
            raise TemporalError(
                f"{name} has {config.num_hidden_layers} layers, so {self.training_layers} cannot "
                "be kept. Choose layers that it has, such as [-1] for the last."
            )
        self.fixed_layers = fixed_layers
        self.width: int = config.hidden_size
        self.window_pieces = window_pieces
        # RoBERTa counts positions from its padding index, BERT from zero.
        self.first_position: int = getattr(self.transformer.embeddings, "padding_idx", -1) + 1
        self.row_pieces: int = config.max_position_embeddings - self.first_position
        self.full_precision = False
        self.int8: Int8Transformer | None = None
        self.base_digest = self._sample_digest() if adapter_rank else ""
        if adapter_rank:
            add_adapters(self.transformer, adapter_rank, adapter_alpha)
            self.shelve_weights()  # A mapping of their own, which can later go whole.

    def _sample_digest(self) -> str:
        """Tell base models apart by the first numbers of each weight, which is quick."""
        digest = hashlib.sha256()
        for _, weight in sorted(self.transformer.named_parameters()):
            digest.update(weight.detach().flatten()[:64].numpy().tobytes())
        return digest.hexdigest()

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "int8": None}  # Packed weights cannot be pickled.

    @property
    def _fixed(self) -> list[nn.Module]:
        """The modules that training leaves as they are."""
        layers = self.transformer.encoder.layer[: self.fixed_layers]
        return [self.transformer.embeddings, *layers] if layers else []

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for module in self._fixed:
            module.eval()
        return self

    def bracketed(self, text: str) -> Tensor:
        """Return a text's wordpieces between `<s>` and `</s>`."""
        pieces = self.tokenizer.encode(text, add_special_tokens=False).ids[: self.row_pieces - 2]
        opening, closing = self.brackets
        return torch.tensor([opening, *pieces, closing], device=self.transformer.device)

    def hidden_states(self, **inputs: Tensor) -> list[Tensor]:
        """Return the embeddings and each layer's states.

        The transformer's own `output_hidden_states` leaves hooks behind that cannot be pickled.
        """
        states: list[Tensor] = []

        def keep(module: nn.Module, inputs: Any, output: Any) -> None:
            states.append(output[0] if isinstance(output, tuple) else output)

        with ExitStack() as stack:
            for module in (self.transformer.embeddings, *self.transformer.encoder.layer):
                stack.enter_context(module.register_forward_hook(keep))
            # Only for this pass: `requires_grad` also marks the weights that are saved.
            for weight in (each for module in self._fixed for each in module.parameters()):
                stack.callback(weight.requires_grad_, weight.requires_grad)
                weight.requires_grad_(False)
            self.transformer(**inputs)
        return states

    @property
    def _kept(self) -> list[int]:
        return self.training_layers if self.training else self.layers

    @property
    def rounding(self) -> str:
        """Names all that decides the last bits of the states."""
        if self.int8:
            return "int8" if largest_weight() == 63 else "int8 with VNNI"
        return f"{'float32' if self.full_precision else 'auto'} {self.transformer.device.type}"

    @property
    def runs_int8(self) -> bool:
        is_on_cpu = self.transformer.device.type == "cpu"
        return not self.full_precision and is_on_cpu and fits_int8(self.transformer)

    @torch.no_grad()
    def prepare_int8(self) -> None:
        """Make the int8 copy of the weights as they now are, where int8 is to be used."""
        self.int8 = None
        if self.runs_int8:
            set_merged(self.eval(), True)
            self._unmap_pieces()  # From then on they have a mapping of their own.
            self.int8 = Int8Transformer(self.transformer, self.bracketed(_PROBE))

    def shelve_weights(self) -> None:
        """Free the merged float32 weights, which int8 does not read, for those in the file."""
        with suppress(OSError):  # Its folder may have been deleted since.
            mapped = map_weights(self.base_folder, self.transformer.base_model_prefix)
            for name, layer in self.transformer.named_modules():
                weight = mapped.get(f"{name}.weight") if isinstance(layer, AdaptedLinear) else None
                if weight is not None and weight.dtype == torch.float32:
                    layer.base.weight.data, layer.merged = weight, False

    def _unmap_pieces(self) -> None:
        """Let go of the embeddings read so far. A book reads from nearly all their 150 MB."""
        own = self.transformer.embeddings.word_embeddings.weight
        with suppress(OSError, KeyError):
            mapped = map_weights(self.base_folder, self.transformer.base_model_prefix)
            weight = mapped["embeddings.word_embeddings.weight"]
            if not own.requires_grad and weight.dtype == own.dtype:
                own.data = weight

    def forward(self, docs: Sequence[tuple[Pieces, int]]) -> list[Tensor]:
        """Return (n_tokens, n_layers, width) for each Doc's pieces and token count.

        A token's state is the mean over its pieces and the windows that hold them.
        """
        batches = self._batches(docs)
        encoded = (self._encode_float(rows) for rows in batches)
        zeros = partial(torch.zeros, device=self.transformer.device)
        return self._pool(docs, batches, encoded, zeros)

    def start(
        self, docs: Sequence[tuple[Pieces, int]], crew: Crew, *, is_alone: bool = False
    ) -> Callable[[], list[Tensor]]:
        """Begin what `forward` does. The function returned gives half precision, off the GPU.

        `is_alone` says that the caller will only wait, so a few rows are best split among threads.
        """
        if self.training:
            self.eval()
        batches = self._batches(docs)
        is_few = is_alone and len(batches) < torch.get_num_threads()
        works: deque[Callable[[], Tensor]] = deque()
        for rows in batches:
            if self.int8:
                windows = [window for row in rows for window in row]
                ids, positions, _ = self._lay_out(windows).unbind(dim=1)
                lengths = [len(window.ids) + 2 for window in windows]
                work = partial(self.int8, ids, positions, lengths, self.layers)
                works.append(work if is_few else crew.start(work))
            else:
                works.append(partial(self._encode_float, rows))

        def encoded() -> Iterator[Tensor]:
            for n_left in reversed(range(len(batches))):
                yield works.popleft()()
                if self.int8 and len(batches) > 2 * _ROWS_MAPPED and n_left % _ROWS_MAPPED == 0:
                    self._unmap_pieces()

        is_on_cpu = self.transformer.device.type == "cpu"  # A card takes a Doc's states whole.
        zeros = make_room if is_on_cpu else partial(torch.zeros, dtype=torch.half)
        return torch.no_grad()(partial(self._pool, docs, batches, encoded(), zeros))

    def _batches(self, docs: Sequence[tuple[Pieces, int]]) -> list[Rows]:
        windows = [
            window
            for owner, (pieces, _) in enumerate(docs)
            for window in cut_windows(pieces, owner, self.window_pieces, self.row_pieces - 2)
        ]
        return list(minibatch(self._pack(windows), rows_at_once(self.transformer.device)))

    def _pool(
        self,
        docs: Sequence[tuple[Pieces, int]],
        batches: list[Rows],
        encoded: Iterator[Tensor],
        zeros: Callable[..., Any],
    ) -> list[Tensor]:
        results = [zeros(n, len(self._kept), self.width) for _, n in docs]
        for rows, joined in zip(batches, encoded, strict=True):
            windows = [window for row in rows for window in row]
            parts = joined.to(results[0].device).split([len(window.ids) + 2 for window in windows])
            with one_thread():
                for window, states in zip(windows, parts, strict=True):
                    if len(window.tokens):
                        first, last = window.tokens[[0, -1]]
                        pooled = _pool_tokens(states[1:-1], window)
                        results[window.owner][first : last + 1] += pooled.to(results[0].dtype)
        return results

    def _pack(self, windows: list[Window]) -> Iterator[list[Window]]:
        """Group windows into rows. Side by side in one row, they need no padding."""
        row: list[Window] = []
        limit = self.row_pieces
        if self.training and not self.full_precision:
            limit = training_row(self.transformer.device, limit)
        for window in windows:
            if sum(len(member.ids) + 2 for member in (*row, window)) > limit:
                yield row
                row = []
            row.append(window)
        if row:
            yield row

    def _lay_out(self, row: list[Window]) -> Tensor:
        """Return (n_pieces, 3): each piece's id, its position, and its window's number from 1."""
        opening, closing = self.brackets
        columns = [
            (piece, position, number)
            for number, window in enumerate(row, start=1)
            for position, piece in enumerate([opening, *window.ids, closing], self.first_position)
        ]
        return torch.tensor(columns)

    def _encode_float(self, rows: Rows) -> Tensor:
        device = self.transformer.device
        padded = nn.utils.rnn.pad_sequence([self._lay_out(row) for row in rows], batch_first=True)
        ids, positions, numbers = padded.to(device).unbind(dim=2)
        precision = half_precision(device, self.training, [len(w.ids) + 2 for w in rows[0]])
        with nullcontext() if self.full_precision else precision:
            hidden = self.hidden_states(
                input_ids=ids,
                position_ids=positions,
                token_type_ids=torch.zeros_like(ids),
                attention_mask=(numbers[:, :, None] == numbers[:, None, :])[:, None],
            )
        return torch.stack([hidden[layer].float() for layer in self._kept], dim=2)[numbers > 0]


def _pool_tokens(states: Tensor, window: Window) -> Tensor:
    """Return the window's share of the state of each token, from its first to its last."""
    tokens, pieces, shares = (
        torch.as_tensor(each, device=states.device)
        for each in (window.tokens - window.tokens[0], window.pieces, window.shares)
    )
    totals = states.new_zeros(window.tokens[-1] - window.tokens[0] + 1, *states.shape[1:])
    return totals.index_add_(0, tokens, states[pieces] * shares[:, None, None])
