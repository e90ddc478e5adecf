"""What the compiled loops over JSON text share."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

QUOTE, BACKSLASH, COMMA, COLON, NEWLINE, SPACE, SEMICOLON = b'"\\,:\n ;'
OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY = b"{}[]"

_STRIDE = 32

# These loops allocate nothing, so they can do without numba's reference counting.
kernel = njit(cache=True, nogil=True, _nrt=False)
inlined = njit(_nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)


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
def _plain_bytes(typing: Any, data: Any, at: Any) -> Any:
    """Count the bytes before a quote, backslash or line break, comparing a stride at once."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        vector = ir.VectorType(ir.IntType(8), _STRIDE)
        address = builder.bitcast(builder.gep(array.data, [arguments[1]]), vector.as_pointer())
        stride = builder.load(address, align=1, typ=vector)
        quote, backslash, newline = (
            builder.icmp_unsigned("==", stride, ir.Constant(vector, [stop] * _STRIDE))
            for stop in (QUOTE, BACKSLASH, NEWLINE)
        )
        stops = builder.or_(builder.or_(quote, backslash), newline)
        first = builder.cttz(builder.bitcast(stops, ir.IntType(_STRIDE)), ir.IntType(1)(0))
        return builder.zext(first, ir.IntType(64))

    return types.int64(data, types.int64), generate


@inlined
def string_end(data: Any, at: int) -> int:
    """Return where a string's closing quote is, or the line's end if that comes first."""
    while at < len(data):
        if at + _STRIDE < len(data):
            at += _plain_bytes(data, at)
        current = byte(data, at)
        if current in (QUOTE, NEWLINE):
            return at
        at += 2 if current == BACKSLASH and at + 1 < len(data) and data[at + 1] != NEWLINE else 1
    return at


@inlined
def line_breaks(data: Any, start: int, end: int) -> int:
    count = 0
    for at in range(start, end):
        count += byte(data, at) == NEWLINE
    return count
