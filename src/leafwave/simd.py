"""A vector of 16 float32 lanes for numba kernels.

LLVM's loop vectoriser cannot keep a small matrix product in registers, so the two hottest kernels
state their vectors. LLVM maps them to AVX2, AVX-512 or NEON. Nothing here checks bounds, and numba
does not notice edits to this file: after one, delete the `*.nbi` caches.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="float32x16")


_vector = _VectorType()


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), _FLOATS.as_pointer())


def _is_flat_float32(array: Any) -> bool:
    return array.dtype == types.float32 and array.layout == "C"


def _lanes(context: Any, builder: Any, value: Any, numba_type: Any) -> Any:
    """A vector as it is, or a scalar repeated in every lane."""
    if numba_type == _vector:
        return value
    scalar = context.cast(builder, value, numba_type, types.float32)
    first = builder.insert_element(_FLOATS(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS([0] * LANES))


@intrinsic
def load(typing: Any, array: Any, start: Any) -> Any:
    """The 16 values from flat index `start`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return (_vector(array, types.intp), generate) if _is_flat_float32(array) else None


@intrinsic
def store(typing: Any, array: Any, start: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return (types.void(array, types.intp, _vector), generate) if _is_flat_float32(array) else None


@intrinsic
def splat(typing: Any, scalar: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _lanes(context, builder, arguments[0], scalar)

    return _vector(scalar), generate


def _lanewise(emit: Callable[[Any, Any, Any], Any]) -> Any:
    @intrinsic
    def operation(typing: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            operands = zip(arguments, signature.args, strict=True)
            return emit(builder, *(_lanes(context, builder, *operand) for operand in operands))

        return _vector(left, right), generate

    return operation


def _overload_operator(instruction: str, *python_operators: Any) -> None:
    # "contract" lets LLVM fuse a product and a sum into one instruction.
    operation = _lanewise(lambda b, x, y: getattr(b, instruction)(x, y, flags=["contract"]))

    def choose(left, right):  # type: ignore[no-untyped-def]  # numba compares the signatures
        return (lambda left, right: operation(left, right)) if _vector in (left, right) else None

    for python_operator in python_operators:
        overload(python_operator)(choose)


_overload_operator("fadd", operator.add, operator.iadd)
_overload_operator("fsub", operator.sub)
_overload_operator("fmul", operator.mul)
_overload_operator("fdiv", operator.truediv)

minimum = _lanewise(lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))
maximum = _lanewise(lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))


def _reduction(name: str, *start: Any) -> Any:
    @intrinsic
    def reduce(typing: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            kind = ir.FunctionType(ir.FloatType(), [*(s.type for s in start), _FLOATS])
            function = get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.{name}")
            return builder.call(function, [*start, *arguments], fastmath=("reassoc", "nnan"))

        return types.float32(_vector), generate

    return reduce


total = _reduction("fadd.v16f32", ir.FloatType()(0))
largest = _reduction("fmax.v16f32")


@intrinsic
def _split_power(typing: Any, exponent: Any) -> Any:
    """2^whole and the fraction, where exponent = whole + fraction and whole is rounded to zero."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole = builder.fptosi(arguments[0], _INTEGERS)
        biased = builder.add(whole, _INTEGERS([127] * LANES))
        power = builder.bitcast(builder.shl(biased, _INTEGERS([23] * LANES)), _FLOATS)
        fraction = builder.fsub(arguments[0], builder.sitofp(whole, _FLOATS))
        return context.make_tuple(builder, signature.return_type, [power, fraction])

    return types.UniTuple(_vector, 2)(_vector), generate


@njit(inline="always")
def exp2(exponent: Any) -> Any:
    """2^exponent for exponent <= 0, to a relative 1e-5. It is floored at 2^-60."""
    power, x = _split_power(maximum(exponent, -60.0))
    # Chebyshev interpolation of 2^x on [-1, 0].
    return power * (0.9999980 + x * (0.6930489 + x * (0.2394306 + x * (0.0532131 + x * 0.0068352))))
