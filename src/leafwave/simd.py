"""Vectors of 16 floats, single or double, for numba kernels.

LLVM's loop vectoriser cannot keep a small matrix product in registers, so the hottest kernels
state their vectors. LLVM maps them to AVX2, AVX-512 or NEON. Nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function
from numba.extending import models, overload, register_model

from leafwave.kernels import kernel

LANES = 16
# Calls omit the first argument of an intrinsic, which its declared type does not say.
intrinsic: Any = extending.intrinsic
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


class _Vector(types.Type):
    def __init__(self, dtype: types.Float) -> None:
        self.dtype = dtype
        super().__init__(name=f"{dtype}x{LANES}")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, LANES))


def _address(context: Any, builder: Any, array: Any, arguments: Any) -> Any:
    data = context.make_array(array)(context, builder, arguments[0]).data
    pointer = context.get_value_type(_Vector(array.dtype)).as_pointer()
    return builder.bitcast(builder.gep(data, [arguments[1]]), pointer)


def _lanes(context: Any, builder: Any, value: Any, given: Any, vector: _Vector) -> Any:
    """A vector as it is, or a scalar repeated in every lane."""
    if given == vector:
        return value
    scalar = context.cast(builder, value, given, vector.dtype)
    empty = context.get_value_type(vector)(ir.Undefined)
    first = builder.insert_element(empty, scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS([0] * LANES))


@intrinsic
def load(typing: Any, array: Any, start: Any) -> Any:
    """The 16 values of a contiguous array from flat index `start`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, arguments), align=4)

    return (_Vector(array.dtype)(array, types.intp), generate) if array.layout == "C" else None


@intrinsic
def store(typing: Any, array: Any, start: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, arguments), align=4)

    signature = types.void(array, types.intp, _Vector(array.dtype))
    return (signature, generate) if array.layout == "C" else None


@intrinsic
def splat(typing: Any, scalar: Any, like: Any) -> Any:
    """`scalar` in every lane, in the precision of the array `like`."""
    vector = _Vector(like.dtype)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _lanes(context, builder, arguments[0], scalar, vector)

    return vector(scalar, like), generate


def _lanewise(emit: Callable[[Any, Any, Any], Any]) -> Any:
    @intrinsic
    def operation(typing: Any, left: Any, right: Any) -> Any:
        vector = left if isinstance(left, _Vector) else right

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            operands = zip(arguments, signature.args, strict=True)
            return emit(builder, *(_lanes(context, builder, *pair, vector) for pair in operands))

        return vector(left, right), generate

    return operation


def _overload_operator(instruction: str, *python_operators: Any) -> None:
    # "contract" lets LLVM fuse a product and a sum into one instruction.
    operation = _lanewise(lambda b, x, y: getattr(b, instruction)(x, y, flags=["contract"]))

    def choose(left, right):  # type: ignore[no-untyped-def]  # numba compares the signatures
        if isinstance(left, _Vector) or isinstance(right, _Vector):
            return lambda left, right: operation(left, right)
        return None

    for python_operator in python_operators:
        overload(python_operator)(choose)


_overload_operator("fadd", operator.add, operator.iadd)
_overload_operator("fsub", operator.sub, operator.isub)
_overload_operator("fmul", operator.mul)
_overload_operator("fdiv", operator.truediv)

minimum = _lanewise(lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))
maximum = _lanewise(lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))


def _reduction(name: str, *start: float) -> Any:
    @intrinsic
    def reduce(typing: Any, vector: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            lane = context.get_value_type(vector.dtype)
            operands = [*map(lane, start), *arguments]
            kind = ir.FunctionType(lane, [operand.type for operand in operands])
            symbol = f"llvm.vector.reduce.{name}.v{LANES}f{vector.dtype.bitwidth}"
            function = get_or_insert_function(builder.module, kind, symbol)
            return builder.call(function, operands, fastmath=("reassoc", "nnan", "nsz"))

        return vector.dtype(vector), generate

    return reduce


total = _reduction("fadd", 0.0)
largest = _reduction("fmax")


@intrinsic
def first_equal(typing: Any, vector: Any, scalar: Any) -> Any:
    """The first lane that equals `scalar`, or 16."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wanted = _lanes(context, builder, arguments[1], scalar, vector)
        bits = builder.bitcast(builder.fcmp_ordered("==", arguments[0], wanted), ir.IntType(LANES))
        lane = builder.cttz(bits, ir.IntType(1)(0))
        return builder.zext(lane, context.get_value_type(types.intp))

    return types.intp(vector, scalar), generate


@intrinsic
def where_negative(typing: Any, test: Any, chosen: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        negative = builder.fcmp_ordered("<", arguments[0], arguments[0].type(None))
        return builder.select(negative, *arguments[1:])

    return test(test, chosen, otherwise), generate


@intrinsic
def _split_power(typing: Any, exponent: Any) -> Any:
    """2^whole and the fraction, where exponent = whole + fraction and whole is rounded to zero."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        floats = arguments[0].type
        whole = builder.fptosi(arguments[0], _INTEGERS)
        biased = builder.add(whole, _INTEGERS([127] * LANES))
        power = builder.bitcast(builder.shl(biased, _INTEGERS([23] * LANES)), floats)
        fraction = builder.fsub(arguments[0], builder.sitofp(whole, floats))
        return context.make_tuple(builder, signature.return_type, [power, fraction])

    single = _Vector(types.float32)
    return types.UniTuple(single, 2)(single), generate


@kernel(inline="always")
def exp2(exponent: Any) -> Any:
    """2^exponent in single precision, to a relative 1e-5, for exponents clipped to -60..0."""
    power, x = _split_power(maximum(exponent, -60.0))
    # Chebyshev interpolation of 2^x on [-1, 0].
    return power * (0.9999980 + x * (0.6930489 + x * (0.2394306 + x * (0.0532131 + x * 0.0068352))))
