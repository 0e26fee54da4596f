"""Rows of 32 floats as single values in compiled code.

numba vectorises neither short loops nor `tanh`. These operations hand LLVM whole vectors, which it fits to whatever
registers the processor has. Nothing here is specific to one instruction set.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 32
_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)
_TANH_LIMIT = 7.6  # where the approximation below meets 1, to within 5e-7


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_lanes = _Lanes()


def _constant(value: float) -> Any:
    return ir.Constant(_VECTOR, [float(value)] * LANES)


def _fma(builder: Any, left: Any, right: Any, addend: Any) -> Any:
    return builder.fadd(builder.fmul(left, right, flags=["contract"]), addend, flags=["contract"])


def _row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row])


def _pure(result: Any, body: Callable[..., Any], *arguments: Any) -> Any:
    return result(*arguments), lambda context, builder, signature, values: body(builder, *values)


@intrinsic
def load(typing: Any, rows: Any, row: Any) -> Any:
    """`rows[row]`, for a C-ordered float32 array with 32 columns."""
    return _lanes(rows, row), lambda *call: call[1].load(_row(*call), align=4)


@intrinsic
def store(typing: Any, rows: Any, row: Any, value: Any) -> Any:
    """`rows[row] = value`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _row(context, builder, signature, arguments), align=4)
        return context.get_dummy_value()

    return types.void(rows, row, value), generate


@intrinsic
def spread(typing: Any, rows: Any, row: Any, lane: Any) -> Any:
    """`rows[row, lane]` in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        floats = builder.bitcast(_row(context, builder, signature, arguments), _FLOAT.as_pointer())
        return _splat(builder, builder.load(builder.gep(floats, [arguments[2]])))

    return _lanes(rows, row, types.intp), generate


def _splat(builder: Any, value: Any) -> Any:
    one = builder.insert_element(_constant(0), value, _INT(0))
    return builder.shuffle_vector(one, one, ir.Constant(ir.VectorType(_INT, LANES), None))


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    """A number in every lane."""
    return _pure(_lanes, _splat, types.float32)


@intrinsic
def add(typing: Any, left: Any, right: Any) -> Any:
    """`left + right`."""
    return _pure(_lanes, lambda builder, a, b: builder.fadd(a, b), left, right)


@intrinsic
def fma(typing: Any, left: Any, right: Any, addend: Any) -> Any:
    """`left * right + addend`."""
    return _pure(_lanes, _fma, left, right, addend)


@intrinsic
def dot(typing: Any, left: Any, right: Any) -> Any:
    """`sum(left * right)`."""

    def body(builder: Any, a: Any, b: Any) -> Any:
        signature = ir.FunctionType(_FLOAT, [_FLOAT, _VECTOR])
        total = cgutils.get_or_insert_function(builder.module, signature, f"llvm.vector.reduce.fadd.v{LANES}f32")
        return builder.call(total, [_FLOAT(0), builder.fmul(a, b)], fastmath=["reassoc"])

    return _pure(types.float32, body, left, right)


@intrinsic
def slope(typing: Any, state: Any) -> Any:
    """The derivative of `tanh` where it has the value `state`."""
    return _pure(_lanes, lambda builder, h: _fma(builder, builder.fneg(h), h, _constant(1)), state)


def _lambert() -> tuple[np.ndarray, np.ndarray]:
    """Polynomials in x² for `tanh(x) / x = 1 / (1 + x² / (3 + x² / (5 + ...)))`, cut off at 21."""
    top, bottom = np.poly1d([1.0]), np.poly1d([21.0])
    for odd in range(19, 0, -2):
        top, bottom = bottom, odd * bottom + np.poly1d([1.0, 0.0]) * top
    return top.coeffs / top.coeffs[-1], bottom.coeffs / bottom.coeffs[-1]


@intrinsic
def tanh(typing: Any, value: Any) -> Any:
    """`tanh`, as a ratio of polynomials."""

    def body(builder: Any, x: Any) -> Any:
        for relation, limit in (("<", _constant(_TANH_LIMIT)), (">", _constant(-_TANH_LIMIT))):
            x = builder.select(builder.fcmp_ordered(relation, x, limit), x, limit)
        square, sides = builder.fmul(x, x), []
        for first, *rest in _lambert():
            sides.append(_constant(first))
            for coefficient in rest:
                sides[-1] = _fma(builder, sides[-1], square, _constant(coefficient))
        return builder.fdiv(builder.fmul(x, sides[0]), sides[1])

    return _pure(_lanes, body, value)
