"""Two operations on rows picked from tables. On a CPU, compiled loops spare torch's sorting and copying of the rows."""

from __future__ import annotations

from typing import Any

import numba
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional


def summed(table: Tensor, picks: Tensor) -> Tensor:
    """For each row of `picks`, the sum of those rows of the table."""
    return _Summed.apply(table, picks) if table.is_cpu else functional.embedding_bag(picks, table, mode="sum")


def dotted(left: Tensor, right: Tensor, lefts: Tensor, rights: Tensor) -> Tensor:
    """The dot product of `left[lefts[i]]` and `right[rights[i]]`, for each i."""
    if left.is_cpu:
        return _Dotted.apply(left, right, lefts, rights)
    return torch.linalg.vecdot(left[lefts], right[rights])


def _arrays(*tensors: Tensor) -> list[np.ndarray]:
    return [each.detach().contiguous().numpy() for each in tensors]


class _Summed(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, table: Tensor, picks: Tensor) -> Tensor:
        ctx.shape, ctx.picks = table.shape, picks
        return functional.embedding_bag(picks, table.detach(), mode="sum")

    @staticmethod
    def backward(ctx: Any, *outer: Tensor) -> tuple[Tensor, None]:
        gradient = torch.zeros(ctx.shape)
        _spread(*_arrays(gradient, ctx.picks, outer[0]))
        return gradient, None


class _Dotted(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, *inputs: Tensor) -> Tensor:
        ctx.save_for_backward(*inputs)
        return torch.from_numpy(_dots(*_arrays(*inputs)))

    @staticmethod
    def backward(ctx: Any, *outer: Tensor) -> tuple[Tensor, Tensor, None, None]:
        left, right, lefts, rights = ctx.saved_tensors
        to_left, to_right = torch.zeros(left.shape), torch.zeros(right.shape)
        _spread_scaled(*_arrays(to_left, lefts, right, rights, outer[0]))
        _spread_scaled(*_arrays(to_right, rights, left, lefts, outer[0]))
        return to_left, to_right, None, None


@numba.njit(cache=True, fastmath=True)
def _spread(target: np.ndarray, picks: np.ndarray, rows: np.ndarray) -> None:
    for each in range(len(picks)):
        for pick in picks[each]:
            into, row = target[pick], rows[each]
            for unit in range(len(row)):
                into[unit] += row[unit]


@numba.njit(cache=True, fastmath=True)
def _spread_scaled(target: np.ndarray, to: np.ndarray, rows: np.ndarray, picks: np.ndarray, by: np.ndarray) -> None:
    for each in range(len(picks)):
        into, row, scale = target[to[each]], rows[picks[each]], by[each]
        for unit in range(len(row)):
            into[unit] += scale * row[unit]


@numba.njit(cache=True, fastmath=True)
def _dots(left: np.ndarray, right: np.ndarray, lefts: np.ndarray, rights: np.ndarray) -> np.ndarray:
    dots = np.empty(len(lefts), np.float32)
    for each in range(len(lefts)):
        one, two, total = left[lefts[each]], right[rights[each]], np.float32(0)
        for unit in range(len(one)):
            total += one[unit] * two[unit]
        dots[each] = total
    return dots
