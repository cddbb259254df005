"""Flang's back end for NVPTX, and what its LLVM IR lacks for a GPU."""

from __future__ import annotations

import os
import re
from pathlib import Path

from flang_passes.ir.strings import quote
from flang_passes.tools.flang.gpu.llvm_text import LlvmText
from flang_passes.tools.flang.gpu.programs import run

_OPTIONS = (
    # LLVM's passes run when the program is linked.
    "-opt-bisect-limit=0",
    "-opt-bisect-verbose=false",
    # The runtime finds kernels and variables by the names that they have in the GPU module.
    "-disable-external-name-interop",
    # Flang would take the data behind a descriptor on the stack for a local allocation.
    "-disable-fir-alias-tags",
    # A thread's stack is small, and its size must be known before the launch.
    "-fdynamic-heap-array",
)
_FLAGS = (
    *("-triple", "nvptx64-nvidia-cuda", "-emit-llvm"),
    # At -O0, Flang leaves every array assignment to its runtime.
    "-O2",
    # Errors at the link step, and the simulator, name source lines by these.
    "-debug-info-kind=line-tables-only",
    *(word for option in _OPTIONS for word in ("-mllvm", option)),
)

_NO_INSTRUCTION = """acos asin atan atan2 cos cosh exp exp10 exp2 ldexp log log10 log2 pow powi sin
sinh tan tanh""".split()
"""LLVM's intrinsics that NVPTX cannot compile."""
_LIBM = """acosh asinh atanh cbrt erf erfc expm1 fmod hypot ilogb j0 j1 jn lgamma log1p sqrt tgamma
y0 y1 yn""".split()
_PRECISIONS = {"f32": "f", "f64": ""}
_RENAMED = {
    **{
        f"llvm.{name}.{type}{'.i32' * (name in ('ldexp', 'powi'))}": f"__nv_{name}{suffix}"
        for name in _NO_INSTRUCTION
        for type, suffix in _PRECISIONS.items()
    },
    **{
        name + suffix: f"__nv_{name}{suffix}"
        for name in _NO_INSTRUCTION + _LIBM
        for suffix in _PRECISIONS.values()
    },
    **{
        f"llvm.lround.{result}.{type}": f"__flang_py_lround_{result}_{type}"
        for result in ("i32", "i64")
        for type in _PRECISIONS
    },
    "malloc": "__flang_py_allocate",
}
_STRING_OR_SYMBOL = re.compile(r'"[^"]*"|@([\w.$]+)')
_DECLARATION = re.compile(r"^declare [^@]*@([\w.$]+)\(.*", re.M)
_DESCRIPTOR_COPY = re.compile(r"^( +call void @llvm\.memcpy\.p0\.p0\.i32\(ptr) (.*?, ptr) ", re.M)
_RUNTIME_DECLARATION = re.compile(r"^declare [^@]*?\b(\w+) @(_Fortran\w+)\((.*)\).*$", re.M)


def lower(flang: str, ir: Path, *flags: str) -> str:
    """Gives LLVM IR that has not been optimized.

    Flang passes complex values and structures as on the host, since the IR names no other target.
    """
    output = ir.with_suffix(".ll")
    command = [flang, "-fc1", *_FLAGS, *flags, "-o", str(output), "-x", "mlir", str(ir)]
    run(command, "cannot lower the device code")
    # Flang names the compile unit after its input, whose folder is another in each build.
    text = os.fsdecode(output.read_bytes()).replace(quote(str(ir)), quote(ir.name))
    # Flang copies nothing else with a 32-bit length. Without an alignment it goes byte by byte.
    text = _DESCRIPTOR_COPY.sub(r"\1 align 8 \2 align 8 ", text)
    return _pass_bools_as_bytes(redirect(text, _RENAMED))


def redirect(text: str, names: dict[str, str]) -> str:
    """Call other functions in the place of these, where the module only declares them."""
    declared = {found[1]: found[0] for found in _DECLARATION.finditer(text)}
    names = {old: new for old, new in names.items() if old in declared}
    taken = {*declared, *LlvmText(text).functions}
    for old, new in names.items():
        if new in taken:
            text = text.replace(declared[old], "")
        taken.add(new)
    return _rename(text, names)


def _rename(text: str, names: dict[str, str]) -> str:
    return _STRING_OR_SYMBOL.sub(lambda at: f"@{names[at[1]]}" if at[1] in names else at[0], text)


def _pass_bools_as_bytes(text: str) -> str:
    """The device library is Fortran, which has no `i1`. Calls with one go through an adapter."""
    adapters = {}
    for declaration in _RUNTIME_DECLARATION.finditer(text):
        result, name = declaration[1], declaration[2]
        inputs = [parameter.split()[0] for parameter in declaration[3].split(", ") if parameter]
        if "i1" in (result, *inputs):
            adapters[name] = _adapter(name, inputs, result)
    if not adapters:
        return text
    text = _RUNTIME_DECLARATION.sub(lambda each: "" if each[2] in adapters else each[0], text)
    return _rename(text, {name: f"{name}.bools" for name in adapters}) + "".join(adapters.values())


def _adapter(name: str, inputs: list[str], result: str) -> str:
    def wide(type: str) -> str:
        return "i8" if type == "i1" else type

    def conversion(type: str, cast: str) -> str:
        return cast if type == "i1" else "bitcast"

    numbered = list(enumerate(inputs))
    call = f"call {wide(result)} @{name}({', '.join(f'{wide(t)} %b{n}' for n, t in numbered)})"
    body = [f"%b{n} = {conversion(t, 'zext')} {t} %a{n} to {wide(t)}" for n, t in numbered]
    if result == "void":
        body += [call, "ret void"]
    else:
        narrowing = f"{conversion(result, 'trunc')} {wide(result)} %wide to {result}"
        body += [f"%wide = {call}", f"%result = {narrowing}", f"ret {result} %result"]
    parameters = ", ".join(f"{t} %a{n}" for n, t in numbered)
    lines = [
        f"declare {wide(result)} @{name}({', '.join(map(wide, inputs))})",
        f"define internal {result} @{name}.bools({parameters}) alwaysinline {{",
        *body,
        "}\n",
    ]
    return "\n".join(lines)
