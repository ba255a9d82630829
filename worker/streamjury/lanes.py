"""Several numbers to an instruction, for the loops that numba does not vectorise by itself.

Lanes exist only inside kernels. Floats take `+` and `*`, and integers `+`, `|`, `==`, `<`, `>` and
`max`, with other lanes or with a number on the right. LLVM fits them to the processor, and they
give the same results on any.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

intrinsic: Callable[..., Any] = extending.intrinsic(prefer_literal=True)
_INT = ir.IntType(32)


class Lanes(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"{count} lanes of {dtype}")


@extending.register_model(Lanes)
class _Model(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        one = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(one, lanes.count))


@intrinsic
def load(_: Any, array: Any, at: Any, count: Any) -> Any:
    """`array.flat[at : at + count]`, all of which must be there. `count` is a constant."""
    lanes = Lanes(array.dtype, count.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_place(context, builder, signature, args, lanes), align=1)

    return lanes(array, types.intp, count), emit


@intrinsic
def store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _place(context, builder, signature, args, lanes), align=1)

    return (types.void(array, types.intp, lanes), emit) if array.dtype == lanes.dtype else None


@intrinsic
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Start to bring `array.flat[at]` into the cache. A place outside the array does no harm."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        place = builder.gep(context.make_array(array)(context, builder, args[0]).data, args[1:])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        call = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(call, [builder.bitcast(place, cgutils.voidptr_t), _INT(0), _INT(3), _INT(1)])

    return types.void(array, types.intp), emit


@intrinsic
def zeros(_: Any, dtype: Any, count: Any) -> Any:
    lanes = Lanes(dtype.instance_type, count.literal_value)
    return lanes(dtype, count), lambda context, *_: context.get_value_type(lanes)(None)


@intrinsic
def widened(_: Any, lanes: Any, dtype: Any) -> Any:
    """Integers as floats, or unsigned ones as wider integers."""
    wide = Lanes(dtype.instance_type, lanes.count)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        to_float = builder.sitofp if lanes.dtype.signed else builder.uitofp
        convert = to_float if wide.dtype in types.real_domain else builder.zext
        return convert(args[0], context.get_value_type(wide))

    return wide(lanes, dtype), emit


@intrinsic
def first(_: Any, truths: Any) -> Any:
    """The first lane in which a comparison holds or, if there is none, the number of lanes."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        bits = builder.bitcast(args[0], ir.IntType(truths.count))
        return builder.zext(builder.cttz(bits, cgutils.false_bit), ir.IntType(64))

    return types.int64(truths), emit


def _place(context: Any, builder: Any, signature: Any, args: Any, lanes: Lanes) -> Any:
    if signature.args[0].layout != "C":
        raise TypeError("lanes need a contiguous array")
    array = context.make_array(signature.args[0])(context, builder, args[0])
    if context.enable_boundscheck:
        for at in (args[1], builder.add(args[1], args[1].type(lanes.count - 1))):
            cgutils.do_boundscheck(context, builder, at, array.nitems)
    place = builder.gep(array.data, [args[1]])
    return builder.bitcast(place, context.get_value_type(lanes).as_pointer())


def _define(operation: Any, emit: Callable[..., Any], compares: bool = False) -> None:
    @extending.type_callable(operation)
    def _type(_: Any) -> Any:
        def typer(left: Any, right: Any) -> Any:
            fits = right == left or isinstance(right, types.Number)
            if not (isinstance(left, Lanes) and fits):
                return None
            return Lanes(types.boolean, left.count) if compares else left

        return typer

    @extending.lower_builtin(operation, Lanes, Lanes)
    @extending.lower_builtin(operation, Lanes, types.Number)
    def _lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (lanes, other), (left, right) = signature.args, args
        if other != lanes:
            number = context.cast(builder, right, other, lanes.dtype)
            one = builder.insert_element(left.type(None), number, _INT(0))
            right = builder.shuffle_vector(one, one, ir.VectorType(_INT, lanes.count)(None))
        return emit(builder, lanes.dtype, left, right)


def _compare(sign: str) -> Callable[..., Any]:
    return lambda it, dtype, *both: (it.icmp_signed if dtype.signed else it.icmp_unsigned)(
        sign, *both
    )


_define(
    operator.add,
    lambda it, dtype, *both: (it.fadd if dtype in types.real_domain else it.add)(*both),
)
_define(operator.mul, lambda it, _, *both: it.fmul(*both))
_define(operator.or_, lambda it, _, *both: it.or_(*both))
_define(operator.eq, _compare("=="), compares=True)
_define(operator.lt, _compare("<"), compares=True)
_define(operator.gt, _compare(">"), compares=True)
_define(max, lambda it, dtype, *both: it.select(_compare(">")(it, dtype, *both), *both))
