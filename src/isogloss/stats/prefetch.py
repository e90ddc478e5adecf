"""A hint for compiled loops that jump about in a table larger than the processor's cache."""

from typing import Any

from llvmlite import ir
from numba import extending, types

_INT = ir.IntType(32)
_TO_READ, _TO_KEEP, _DATA = _INT(0), _INT(3), _INT(1)


def _prefetch(typing: Any, array: Any, position: Any) -> Any:
    """Start loading an item of a flattened array. Any position is safe."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(start, [arguments[1]]), ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, _TO_READ, _TO_KEEP, _DATA])
        return context.get_dummy_value()

    return types.void(array, types.int64), generate


prefetch: Any = extending.intrinsic(_prefetch)
