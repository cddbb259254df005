"""Declaring and calling the routines of Flang's runtime library."""

from __future__ import annotations

from mlir import ir

from flang_passes.analysis.cache import symbols
from flang_passes.dialects import arith, fir, types
from flang_passes.dialects.ods.build import Builder, to_attribute
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.fortran.functions import declare_function
from flang_passes.fortran.literals import string_literal
from flang_passes.ir import Value
from flang_passes.ir.errors import Error, file_of, position_of

PREFIX = "_FortranA"

_BYTE = types.Integer(8)
_ADDRESS = types.Pointer("!fir.llvm_ptr", _BYTE)
_BOX = types.Box("!fir.box", types.NONE)

C_TYPES: dict[str, types.Type] = {
    "bool": types.I1,
    "int": types.I32,
    "unsigned": types.I32,
    "int64_t": types.I64,
    "std::size_t": types.I64,
    "bool *": types.reference_to(types.I1),
    "int64_t *": types.reference_to(types.I64),
    "char *": types.reference_to(_BYTE),
    "const char *": types.reference_to(_BYTE),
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
    "CUFFreeDescriptor": ("void", "Descriptor *", *_POSITION),
    "CUFGetDeviceAddress": ("void *", "void *", *_POSITION),
    "CUFMemAlloc": ("void *", "std::size_t", "unsigned", *_POSITION),
    "CUFMemFree": ("void", "void *", "unsigned", *_POSITION),
    "CUFRegisterVariable": ("void", "void **", "char *", "const char *", "int64_t"),
    "CUFSyncGlobalDescriptor": ("void", "void *", *_POSITION),
    "PointerDeallocate": ("int", "Descriptor &", *_STATUS),
    **{
        f"CUF{entity}Allocate{source}{sync}": ("int", "Descriptor &", *extra, *_ALLOCATE)
        for entity in ("Allocatable", "Pointer")
        for source, extra in (("", ()), ("Source", ("const Descriptor &",)))
        for sync in ("", "Sync")
    },
}
"""The C++ types of each routine's result and parameters. A test holds them against the headers."""


def declare_routine(builder: Builder, name: str) -> ir.FunctionType:
    """Declare a routine such as `Assign` at the end of the module, unless it is there."""
    result, *parameters = ROUTINES[name]
    table = builder.symbol_table
    routine = (
        symbols(table).lookup(table, PREFIX + name)
        or declare_function(
            table,
            PREFIX + name,
            [C_TYPES[parameter] for parameter in parameters],
            [] if result == "void" else [C_TYPES[result]],
            attributes={"fir.runtime": to_attribute(True, builder.context, "unit")},
            location=builder.location,
        ).operation
    )
    if routine.name == "func.func":
        signature = fir.function_type(routine)
        has_result = result == "void" or len(signature.results) == 1
        if has_result and len(signature.inputs) == len(parameters):
            return signature
    message = f"'{PREFIX}{name}' is declared, but not as LLVM 22's runtime defines it"
    raise Error(message, position_of(routine.location))


def call_runtime(builder: Builder, name: str, *arguments: Value) -> fir.Call:
    """Call a routine such as `Assign`, with each argument converted to the type that it takes.

    If its last parameters are a source file and a line, they may be left out.
    """
    signature = declare_routine(builder, name)
    parameters = signature.inputs
    if len(arguments) == len(parameters) - len(_POSITION):
        arguments += source_file(builder), source_line(builder)
    passed = [
        value if value.type == parameter else _converted(builder, value, parameter)
        for value, parameter in zip(arguments, parameters, strict=True)
    ]
    call = builder.create_alike(
        ("call", name, signature),
        passed,
        lambda: fir.call(builder, PREFIX + name, passed, signature.results),
    )
    return fir.Call(call)


def _converted(builder: Builder, value: Value, parameter: ir.Type) -> Value:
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
