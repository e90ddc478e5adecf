"""What the compiled loops over JSON text share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types

from isogloss.compiled import inlined

QUOTE, BACKSLASH, COMMA, COLON, NEWLINE, SPACE, SEMICOLON = b'"\\,:\n ;'
OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY = b"{}[]"

STRIDE = 32
_VECTOR = ir.VectorType(ir.IntType(8), STRIDE)

# An intrinsic is called without its first argument, which its declared type does not say.
intrinsic: Callable[..., Any] = extending.intrinsic
# A plain 0 is a type of its own to numba, which would compile each callee twice.
ZERO: Any = np.int64(0)


@inlined
def byte(data: Any, at: int) -> Any:
    # An unsigned index spares the test for a negative one.
    return data[np.uint64(at)]


@inlined
def skip_space(data: Any, at: int) -> int:
    while at < len(data) and byte(data, at) <= SPACE:
        at += 1
    return at


@intrinsic
def plain_bytes(typing: Any, data: Any, at: Any) -> Any:
    """Count the bytes before a quote, backslash or control character, up to a stride."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        stride = builder.load(_address(context, builder, data, *arguments), align=1)
        quote, backslash, control = (
            builder.icmp_unsigned(test, stride, ir.Constant(_VECTOR, [stop] * STRIDE))
            for test, stop in (("==", QUOTE), ("==", BACKSLASH), ("<", SPACE))
        )
        stops = builder.or_(builder.or_(quote, backslash), control)
        first = builder.cttz(builder.bitcast(stops, ir.IntType(STRIDE)), ir.IntType(1)(0))
        return builder.zext(first, ir.IntType(64))

    return types.int64(data, types.int64), generate


@intrinsic
def eight_bytes(typing: Any, data: Any, at: Any) -> Any:
    """Read a little-endian number, as every processor that numba supports has them."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, data, *arguments)
        return builder.load(builder.bitcast(address, ir.IntType(64).as_pointer()), align=1)

    return types.uint64(data, types.int64), generate


@intrinsic
def copy_stride(typing: Any, data: Any, at: Any, out: Any, to: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        stride = builder.load(_address(context, builder, data, *arguments[:2]), align=1)
        builder.store(stride, _address(context, builder, out, *arguments[2:]), align=1)
        return context.get_dummy_value()

    return types.void(data, types.int64, out, types.int64), generate


def _address(context: Any, builder: Any, kind: Any, array: Any, at: Any) -> Any:
    start = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(start, [at]), _VECTOR.as_pointer())


@inlined
def string_end(data: Any, at: int) -> int:
    """Return where a string's closing quote is, or the line's end if that comes first."""
    while at < len(data):
        if at + STRIDE < len(data):
            at += plain_bytes(data, at)
        current = byte(data, at)
        if current in (QUOTE, NEWLINE):
            return at
        at += 2 if current == BACKSLASH and at + 1 < len(data) and data[at + 1] != NEWLINE else 1
    return at


@inlined
def line_breaks(data: Any, start: int, end: int) -> int:
    count = np.int32(0)  # narrow, so that many bytes are compared at once
    for at in range(np.uint64(start), np.uint64(end)):
        count = np.int32(count + (data[at] == NEWLINE))
    return int(count)
