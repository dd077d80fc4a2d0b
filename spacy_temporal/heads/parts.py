"""Narrow a book's states without ever holding them all in single precision."""

from collections.abc import Callable

from torch import Tensor

_ROWS_AT_ONCE = 1024


def map_rows(function: Callable[[Tensor], Tensor], rows: Tensor) -> Tensor:
    """Apply a function of each row to a few rows at a time.

    The results go straight into one tensor. Kept apart, each would settle in the gap that its
    input had left, and the allocator could reuse none of the gaps.
    """
    first = function(rows[:_ROWS_AT_ONCE])
    if len(rows) <= _ROWS_AT_ONCE:
        return first
    results = first.new_empty(len(rows), *first.shape[1:])
    results[:_ROWS_AT_ONCE] = first
    for start in range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE):
        results[start : start + _ROWS_AT_ONCE] = function(rows[start : start + _ROWS_AT_ONCE])
    return results
