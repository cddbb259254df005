"""Declaring and calling the routines of Flang's runtime library."""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from flang_passes.analysis.cache import symbols
from flang_passes.dialects import arith, fir, types
from flang_passes.dialects.ods.attribute_values import to_attribute
from flang_passes.dialects.ods.build import Builder
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.fortran.functions import declare_function
from flang_passes.fortran.literals import string_literal
from flang_passes.ir import Value
from flang_passes.ir.errors import EditError, Error, file_of, position_of

RUNTIME_PREFIX = "_FortranA"

_ADDRESS = types.Pointer("!fir.llvm_ptr", types.I8)
_BOX = types.box_of(types.NONE)

C_TYPES: dict[str, types.Type] = {
    "bool": types.I1,
    "int": types.I32,
    "unsigned": types.I32,
    "int64_t": types.I64,
    "std::int64_t": types.I64,
    "std::size_t": types.I64,
    "float": types.F32,
    "double": types.F64,
    "Cookie": types.reference_to(types.I8),
    "ExternalUnit": types.I32,
    "Iostat": types.I32,
    "bool *": types.reference_to(types.I1),
    "int64_t *": types.reference_to(types.I64),
    "char *": types.reference_to(types.I8),
    "const char *": types.reference_to(types.I8),
    "void *": _ADDRESS,
    "void **": types.reference_to(_ADDRESS),
    "Descriptor &": types.reference_to(_BOX),
    "Descriptor *": types.reference_to(_BOX),
    "const Descriptor &": _BOX,
    "const Descriptor *": _BOX,
}
"""What Flang passes for each C++ type."""

_POSITION = ("const char *", "int")
_STATUS = ("bool", "const Descriptor *", *_POSITION)
_ALLOCATE = ("int64_t *", "bool *", *_STATUS, "bool")
_TRANSFER = ("void", "Descriptor *", "Descriptor *", "unsigned", *_POSITION)

ROUTINES: dict[str, tuple[str, ...]] = {
    "AllocatableDeallocate": ("int", "Descriptor &", *_STATUS),
    "Assign": ("void", "Descriptor &", "const Descriptor &", *_POSITION),
    "CUFAllocDescriptor": ("Descriptor *", "std::size_t", *_POSITION),
    "CUFAllocatableDeallocate": ("int", "Descriptor &", *_STATUS),
    "CUFDataTransferCstDesc": _TRANSFER,
    "CUFDataTransferDescDesc": _TRANSFER,
    "CUFDataTransferDescDescNoRealloc": _TRANSFER,
    "CUFDataTransferGlobalDescDesc": _TRANSFER,
    "CUFDataTransferPtrPtr": ("void", "void *", "void *", "std::size_t", "unsigned", *_POSITION),
    "CUFDeviceIsActive": ("bool",),
    "CUFFreeDescriptor": ("void", "Descriptor *", *_POSITION),
    "CUFGetDeviceAddress": ("void *", "void *", *_POSITION),
    "CUFMemAlloc": ("void *", "std::size_t", "unsigned", *_POSITION),
    "CUFMemFree": ("void", "void *", "unsigned", *_POSITION),
    "CUFRegisterManagedVariable": ("void", "void **", "char *", "const char *", "int64_t"),
    "CUFRegisterVariable": ("void", "void **", "char *", "const char *", "int64_t"),
    "CUFSyncGlobalDescriptor": ("void", "void *", *_POSITION),
    "Initialize": ("void", "const Descriptor &", *_POSITION),
    "PointerDeallocate": ("int", "Descriptor &", *_STATUS),
    "ReportFatalUserError": ("void", "const char *", *_POSITION),
    "ioBeginExternalListOutput": ("Cookie", "ExternalUnit", *_POSITION),
    "ioEndIoStatement": ("Iostat", "Cookie"),
    "ioOutputAscii": ("bool", "Cookie", "const char *", "std::size_t"),
    "ioOutputInteger64": ("bool", "Cookie", "std::int64_t"),
    "ioOutputReal64": ("bool", "Cookie", "double"),
    **{
        f"CUF{entity}Allocate{source}{sync}": ("int", "Descriptor &", *extra, *_ALLOCATE)
        for entity in ("Allocatable", "Pointer")
        for source, extra in (("", ()), ("Source", ("const Descriptor &",)))
        for sync in ("", "Sync")
    },
}
"""The C++ types of each routine's result and parameters. A test holds them against the headers."""


def _c_types(name: str, signature: Sequence[str] | None) -> Sequence[str]:
    if not (signature := signature or ROUTINES.get(name)):
        raise EditError(f"give the 'signature' of '{name}'; those known are: {', '.join(ROUTINES)}")
    if unknown := {*signature} - {"void", *C_TYPES}:
        raise EditError(f"'{min(unknown)}' is not one of the C++ types: {', '.join(C_TYPES)}")
    return signature


def declare_routine(
    builder: Builder, name: str, signature: Sequence[str] | None = None
) -> ir.FunctionType:
    """Declare a routine such as `Assign` at the end of the module, unless it is there.

    For one that is not in `ROUTINES`, give the C++ types of its result and its parameters.
    """
    result, *parameters = _c_types(name, signature)
    table = builder.symbol_table
    routine = (
        symbols(table).lookup(table, RUNTIME_PREFIX + name)
        or declare_function(
            table,
            RUNTIME_PREFIX + name,
            [C_TYPES[parameter] for parameter in parameters],
            [] if result == "void" else [C_TYPES[result]],
            attributes={"fir.runtime": to_attribute(True, builder.context, "unit")},
            location=builder.location,
        ).operation
    )
    if routine.name == "func.func":
        declared = fir.function_type(routine)
        has_result = result == "void" or len(declared.results) == 1
        if has_result and len(declared.inputs) == len(parameters):
            return declared
    message = f"'{RUNTIME_PREFIX}{name}' is declared, but not as LLVM 22's runtime defines it"
    raise Error(message, position_of(routine.location))


def call_runtime(
    builder: Builder,
    name: str,
    *arguments: Value | float | str,
    signature: Sequence[str] | None = None,
) -> fir.Call:
    """Call a routine such as `Assign`, with each argument converted to the type that it takes.

    A number becomes a constant, and a `str` a C string. If the routine's last parameters are a
    source file and a line, they may be left out.
    """
    _, *c_types = _c_types(name, signature)
    adds_position = tuple(c_types[len(arguments) :]) == _POSITION
    if len(arguments) != len(c_types) and not adds_position:
        raise EditError(f"'{name}' takes ({', '.join(c_types)}), not {len(arguments)} arguments")
    declared = declare_routine(builder, name, signature)
    if adds_position:
        arguments += source_file(builder), source_line(builder)
    passed = [_passed(builder, *pair) for pair in zip(arguments, declared.inputs, strict=True)]
    return fir.Call(fir.call(builder, RUNTIME_PREFIX + name, passed, declared.results))


def _passed(builder: Builder, value: Value | float | str, parameter: ir.Type) -> Value:
    if isinstance(value, int | float):
        return arith.constant(builder, value, parameter)
    if isinstance(value, str):
        value = string_literal(builder, value + "\0")
    if value.type == parameter:
        return value
    if isinstance(given := type_of(value), types.Wrapper) and given.volatile:
        plain = type(given)(given.name, given.element)
        value = fir.VolatileCast.create(builder, value, result_type=plain).result
    return fir.convert(builder, value, parameter)


def source_file(builder: Builder) -> Value:
    """The file of the builder's location as a C string, for the runtime's messages; or null."""
    if builder.location.is_a_file():
        return string_literal(builder, file_of(builder.location) + "\0")
    return fir.ZeroBits.create(builder, result_type=types.reference_to(types.NONE)).result


def source_line(builder: Builder) -> Value:
    location = builder.location
    return arith.constant(builder, location.start_line if location.is_a_file() else 0, types.I32)
