"""The routines of runtime/cuda that Flang's runtime does not define."""

from __future__ import annotations

from flang_passes import Builder, Value, arith, declare_function, fir, fortran, types

_PREFIX = "flang_py_cuf_"
_ROUTINES = {
    "queue": ("int", "int64_t *"),
    "register_kernel": ("void", "void *", "void *", "const char *"),
    "register_descriptor": ("void", "void *"),
    "choose_allocator": ("void", "Descriptor &", "int"),
    "initialize": ("void", "const Descriptor &", "const char *", "int"),
    "assign_with_length": (
        "void",
        "Descriptor &",
        "const Descriptor &",
        "int",
        "const char *",
        "int",
    ),
    "launch": (
        "void",
        "const char *",
        "void *",
        "int64_t *",
        "int64_t *",
        "int",
        "int",
        "int64_t *",
    ),
}
"""The C types of each routine's result and parameters."""


def name_of(routine: str) -> str:
    return _PREFIX + routine


def call(builder: Builder, routine: str, *arguments: Value | int) -> fir.Call:
    result, *parameters = (fortran.C_TYPES.get(each) for each in _ROUTINES[routine])
    inputs, results = list(filter(None, parameters)), [result] if result else []
    declare_function(builder.symbol_table, name_of(routine), inputs, results)
    values = [arith.constant(builder, a) if isinstance(a, int) else a for a in arguments]
    passed = [fir.convert(builder, *pair) for pair in zip(values, inputs, strict=True)]
    return fir.Call(fir.call(builder, name_of(routine), passed, results))


def no_stream(builder: Builder) -> Value:
    return fir.ZeroBits.create(builder, result_type=types.reference_to(types.I64)).result
