"""Vector instructions for Numba, in LLVM's own rules, so that it picks the best that each CPU has.

A vector is 16 bytes, a block is 64, and a mask has a bit for each byte of either. Nothing checks bounds.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from warroom.engine.jit.compiling import primitive

VECTOR = 16
BLOCK = 64

Bytes = NDArray[np.uint8]

_BYTE, _MASK, _INDEX, _INT = (ir.IntType(bits) for bits in (8, VECTOR, 32, 64))


def _register_type(width: int) -> Any:
    """Make a Numba type whose values are LLVM vectors, and so live in registers."""
    kind = globals()[f"_Bytes{width}"]

    def model(manager: Any, instance: Any) -> Any:
        return numba.extending.models.PrimitiveModel(manager, instance, ir.VectorType(_BYTE, width))

    numba.extending.register_model(kind)(model)
    return kind(f"bytes{width}")


_Bytes16: Any = type("_Bytes16", (numba.types.Type,), {"__module__": __name__})
_Bytes64: Any = type("_Bytes64", (numba.types.Type,), {"__module__": __name__})
_vector, _block = _register_type(VECTOR), _register_type(BLOCK)


def _pointer(builder: Any, array: Any, offset: Any, kind: Any) -> Any:
    return builder.bitcast(
        builder.gep(builder.bitcast(array, _BYTE.as_pointer()), [offset]), kind.as_pointer()
    )


def _emit_load(kind: Any) -> Callable[..., Any]:
    return lambda builder, array, offset: builder.load(_pointer(builder, array, offset, kind), align=1)


@primitive(returns=_vector, emit=_emit_load(ir.VectorType(_BYTE, VECTOR)))
def load(array: Bytes, offset: int) -> Bytes:
    return array[offset : offset + VECTOR].copy()


@primitive(returns=_block, emit=_emit_load(ir.VectorType(_BYTE, BLOCK)))
def load_block(array: Bytes, offset: int) -> Bytes:
    return array[offset : offset + BLOCK].copy()


@primitive(returns=numba.int32, emit=_emit_load(_INDEX))
def load_bits(array: NDArray[Any], offset: int) -> int:
    """Load 32 bits from any array, at an offset in bytes."""
    return int.from_bytes(array.tobytes()[offset : offset + 4], "little", signed=True)


def _emit_store(builder: Any, array: Any, offset: Any, value: Any) -> None:
    builder.store(value, _pointer(builder, array, offset, value.type), align=1)


@primitive(returns=numba.void, emit=_emit_store)
def store(array: Bytes, offset: int, value: Bytes) -> None:
    array[offset : offset + len(value)] = value


def _emit_repeat(width: int) -> Callable[..., Any]:
    def emit(builder: Any, value: Any) -> Any:
        one = builder.insert_element(ir.VectorType(_BYTE, 1)(None), builder.trunc(value, _BYTE), _INDEX(0))
        return builder.shuffle_vector(one, one, ir.VectorType(_INDEX, width)(None))

    return emit


@primitive(returns=_vector, emit=_emit_repeat(VECTOR))
def repeat(value: int) -> Bytes:
    return np.full(VECTOR, value, np.uint8)


@primitive(returns=_block, emit=_emit_repeat(BLOCK))
def repeat_block(value: int) -> Bytes:
    return np.full(BLOCK, value, np.uint8)


def _emit_compare(relation: str) -> Callable[..., Any]:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        mask = builder.bitcast(builder.icmp_signed(relation, a, b), ir.IntType(a.type.count))
        return builder.zext(mask, _INT)

    return emit


def _mask(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(
        np.packbits(flags, bitorder="little").tobytes().ljust(8, b"\0"), "little", signed=True
    )


@primitive(returns=numba.int64, emit=_emit_compare("=="))
def equal(a: Bytes, b: Bytes) -> int:
    return _mask(a == b)


@primitive(returns=numba.int64, emit=_emit_compare(">"))
def greater(a: Bytes, b: Bytes) -> int:
    return _mask(a.view(np.int8) > b.view(np.int8))


def _emit_choose(builder: Any, mask: Any, a: Any, b: Any) -> Any:
    return builder.select(
        builder.bitcast(builder.trunc(mask, _MASK), ir.VectorType(ir.IntType(1), VECTOR)), a, b
    )


@primitive(returns=_vector, emit=_emit_choose)
def choose(mask: int, a: Bytes, b: Bytes) -> Bytes:
    """Take `a` where the mask is set, and `b` elsewhere."""
    return np.where(int(mask) >> np.arange(VECTOR) & 1, a, b)


def _emit_interleave(first: int) -> Callable[..., Any]:
    places = [place + side for place in range(first, first + VECTOR // 2) for side in (0, VECTOR)]
    return lambda builder, a, b: builder.shuffle_vector(a, b, ir.VectorType(_INDEX, VECTOR)(places))


@primitive(returns=_vector, emit=_emit_interleave(0))
def interleave_front(a: Bytes, b: Bytes) -> Bytes:
    return np.column_stack((a, b)).ravel()[:VECTOR]


@primitive(returns=_vector, emit=_emit_interleave(VECTOR // 2))
def interleave_back(a: Bytes, b: Bytes) -> Bytes:
    return np.column_stack((a, b)).ravel()[VECTOR:]


def _emit_permute(builder: Any, vector: Any, places: Any) -> Any:
    result = vector
    for place in map(_INDEX, range(VECTOR)):  # LLVM knows this pattern as one instruction
        byte = builder.extract_element(vector, builder.extract_element(places, place))
        result = builder.insert_element(result, byte, place)
    return result


@primitive(returns=_vector, emit=_emit_permute)
def permute(vector: Bytes, places: Bytes) -> Bytes:
    return vector[places]


def _emit_moved_up(builder: Any, block: Any) -> Any:
    return builder.shuffle_vector(block, block, ir.VectorType(_INDEX, BLOCK)([BLOCK - 1, *range(BLOCK - 1)]))


@primitive(returns=_block, emit=_emit_moved_up)
def moved_up(block: Bytes) -> Bytes:
    return np.roll(block, 1)


def _emit_insert(builder: Any, before: Any, place: Any, value: Any, behind: Any) -> Any:
    places, here = before.type(list(range(BLOCK))), _emit_repeat(BLOCK)(builder, place)
    front = builder.select(
        builder.icmp_signed("==", places, here), _emit_repeat(BLOCK)(builder, value), before
    )
    return builder.select(builder.icmp_signed(">", places, here), behind, front)


@primitive(returns=_block, emit=_emit_insert)
def insert(before: Bytes, place: int | np.uint64, value: int, behind: Bytes) -> Bytes:
    """Put `value` at its place, with the bytes of one block before it and those of the other behind."""
    return np.concatenate((before[:place], np.array([value], np.uint8), behind[int(place) + 1 :]))


def _emit_insert_sorted(builder: Any, vector: Any, value: Any) -> Any:
    def either(relation: str, a: Any, b: Any) -> Any:
        return builder.select(builder.icmp_unsigned(relation, a, b), a, b)

    lesser = either("<", vector, _emit_repeat(VECTOR)(builder, value))
    moved = builder.shuffle_vector(
        vector, vector.type(None), ir.VectorType(_INDEX, VECTOR)([VECTOR, *range(VECTOR - 1)])
    )
    return either(">", lesser, moved)


@primitive(returns=_vector, emit=_emit_insert_sorted)
def insert_sorted(vector: Bytes, value: int) -> Bytes:
    """Put a value at its place in a sorted vector, whose greatest byte drops out."""
    return np.sort(np.append(vector, np.uint8(value)))[:VECTOR]


@primitive(returns=numba.int64, emit=lambda builder, mask: builder.ctpop(mask))
def count_ones(mask: int) -> int:
    return (int(mask) % 2**64).bit_count()


@primitive(returns=numba.int64, emit=lambda builder, mask: builder.cttz(mask, ir.IntType(1)(1)))
def first_one(mask: int) -> int:
    """Give the place of the lowest set bit. The mask must not be 0."""
    return int(mask & -mask).bit_length() - 1
