"""Turns the optimized IR of a GPU program into IR for the host, which calls the simulated driver.

The library that is made of it exports `sim_module`, a `ModuleTables` of `runtime/sim/driver.h`.
Address spaces can stay, since x86-64 treats them all alike.
"""

from __future__ import annotations

import math
from ctypes import CDLL, c_void_p

from flang_passes.tools.flang.failure import Failure
from flang_passes.tools.sim.accesses import Tracer, may_be_waiting
from flang_passes.tools.sim.llvm import (
    FUNCTION_INDEX,
    INTERNAL_LINKAGE,
    LLVM,
    Module,
    Opcode,
    Record,
    Value,
    address_space,
    attribute_kind,
    instructions_of,
    name_of,
    opcode_of,
    text_of,
)
from flang_passes.tools.sim.sites import Sites

_PTX_KERNEL = 71  # A calling convention
_SHARED_SPACE = 3
_MAX_THREADS = 1024
_MAX_DYNAMIC_SHARED = 227 << 10
_PAGE = 4096
_DRIVER_FUNCTIONS = {
    "llvm.trap": "sim_trap",
    "malloc": "sim_malloc",
    "free": "sim_free",
    "vprintf": "sim_vprintf",
}


def translate(module: Module, driver: CDLL, *, traced: bool) -> None:
    """With `traced`, each access to memory calls the driver too."""
    variables, dynamic_shared = _separate_variables(module)
    functions = [each for each in module.functions() if not LLVM.IsDeclaration(each)]
    kernels = [each for each in functions if LLVM.GetFunctionCallConv(each) == _PTX_KERNEL]
    heap_users = _users_of(LLVM.GetNamedFunction(module.handle, "malloc"))

    sites = Sites(module)
    tracer = Tracer(module, sites)
    for function in functions:
        for instruction in instructions_of(function):
            LLVM.PositionBuilderBefore(module.builder, instruction)
            if may_be_waiting(instruction):
                module.call("sim_poll", module.void)
            if _is_gpu_call(instruction):
                _replace_call(module, instruction, sites.add(instruction), driver)
            elif traced:
                tracer.trace(instruction)
    LLVM.StripModuleDebugInfo(module.handle)
    LLVM.SetCurrentDebugLocation2(module.builder, 0)

    entries = [_add_entry(module, each, each in heap_users) for each in kernels]
    for function in functions:
        _retarget(module, function)
    tables = module.add_variable(module.record((sites.records, entries, variables, dynamic_shared)))
    LLVM.SetValueName(tables, "sim_module")
    LLVM.SetLinkage(tables, 0)


def _separate_variables(module: Module) -> tuple[list[Record], c_void_p]:
    """Put room after each variable, so that an overrun does not land in the next.

    Gives the `VariableEntry` of each, and the one array that holds dynamic shared memory.
    """
    originals = module.variables()
    dynamic_shared = module.add_variable(
        LLVM.ConstNull(module.bytes_type(_MAX_DYNAMIC_SHARED + _PAGE)), _SHARED_SPACE
    )
    LLVM.SetAlignment(dynamic_shared, _PAGE)
    entries: list[Record] = []
    for old in originals:
        name, space = name_of(old), address_space(old)
        if name.startswith("llvm."):
            LLVM.DeleteGlobal(old)
            continue
        size = module.size_of(LLVM.GlobalGetValueType(old))
        if space == _SHARED_SPACE and (LLVM.IsDeclaration(old) or size == 0):
            new = dynamic_shared
        elif LLVM.IsDeclaration(old):
            raise Failure(f"the device code does not define the variable '{name}'")
        else:
            is_constant = LLVM.IsGlobalConstant(old)
            # The driver closes these pages to the host.
            has_own_pages = space != _SHARED_SPACE and not is_constant
            new = _padded_copy(module, old, size, _PAGE if has_own_pages else 256)
            entries.append((name, c_void_p(new), size, space, is_constant, has_own_pages))
        LLVM.ReplaceAllUsesWith(old, new)
        LLVM.DeleteGlobal(old)
    return entries, c_void_p(dynamic_shared)


def _padded_copy(module: Module, variable: Value, size: int, unit: int) -> Value:
    padding = LLVM.ConstNull(module.bytes_type(unit + -size % unit))
    initial = LLVM.GetInitializer(variable)
    if LLVM.IsAUndefValue(initial):
        initial = LLVM.ConstNull(LLVM.TypeOf(initial))
    copy = module.add_variable(module.struct([initial, padding]), address_space(variable))
    LLVM.SetAlignment(copy, max(unit, LLVM.GetAlignment(variable)))
    return copy


def _users_of(function: Value) -> set[Value]:
    """The functions that call it, directly or not."""
    found: set[Value] = set()
    pending = [function] if function else []
    while pending:
        use = LLVM.GetFirstUse(pending.pop())
        while use:
            if LLVM.IsAInstruction(user := LLVM.GetUser(use)):
                caller = LLVM.GetBasicBlockParent(LLVM.GetInstructionParent(user))
                if caller not in found:
                    found.add(caller)
                    pending.append(caller)
            use = LLVM.GetNextUse(use)
    return found


def _is_gpu_call(instruction: Value) -> bool:
    """Whether it calls what only NVIDIA's tools or a GPU would supply."""
    if opcode_of(instruction) != Opcode.CALL:
        return False
    callee = LLVM.GetCalledValue(instruction)
    if not (LLVM.IsAFunction(callee) and LLVM.IsDeclaration(callee)):
        return bool(LLVM.IsAInlineAsm(callee))
    name = name_of(callee)
    return not name.startswith("llvm.") or name.startswith(("llvm.nvvm.", "llvm.trap"))


def _stand_in_for(name: str, driver: CDLL) -> str | None:
    """The driver's library also finds the names of the libm and libc that it is linked to."""
    candidates = []
    if name in _DRIVER_FUNCTIONS:
        candidates = [_DRIVER_FUNCTIONS[name]]
    elif name.startswith("llvm.nvvm."):
        candidates = [name.replace("llvm.", "sim_", 1).replace(".", "_")]
    elif name.startswith("__nv_"):
        plain = name.removeprefix("__nv_").removeprefix("fast_")
        candidates = [f"sim_nv_{plain}", plain]
    return next((each for each in candidates if hasattr(driver, each)), None)


def _replace_call(module: Module, call: Value, site: Value, driver: CDLL) -> None:
    """The stand-in gets the site as a last argument, which on x86-64 it is free to ignore."""
    callee, type = LLVM.GetCalledValue(call), LLVM.TypeOf(call)
    if stand_in := _stand_in_for(name_of(callee), driver):
        arguments = [LLVM.GetOperand(call, i) for i in range(LLVM.GetNumArgOperands(call))]
        result = module.call(stand_in, type, *arguments, site)
    else:
        assembly = LLVM.IsAInlineAsm(callee) and text_of(LLVM.GetInlineAsmAsmString, callee)
        what = module.string(f"'{(assembly or name_of(callee)).strip()}'")
        module.call("sim_unsupported", module.void, what, site)
        result = LLVM.GetPoison(type)
    if type != module.void:
        LLVM.ReplaceAllUsesWith(call, result)
    LLVM.InstructionEraseFromParent(call)


def _add_entry(module: Module, kernel: Value, uses_heap: bool) -> Record:
    """Add a function that calls the kernel with parameters from a buffer. Gives a `KernelEntry`."""
    entry_type = LLVM.FunctionType(module.void, [module.pointer], False)
    entry, builder = LLVM.AddFunction(module.handle, "", entry_type), module.builder
    LLVM.SetLinkage(entry, INTERNAL_LINKAGE)
    LLVM.PositionBuilderAtEnd(builder, LLVM.AppendBasicBlockInContext(module.context, entry, ""))

    places: list[Record] = []
    arguments, end = [], 0
    for index in range(LLVM.CountParams(kernel)):
        by_value = LLVM.GetEnumAttributeAtIndex(kernel, index + 1, attribute_kind("byval"))
        type = LLVM.TypeOf(LLVM.GetParam(kernel, index))
        type = LLVM.GetTypeAttributeValue(by_value) if by_value else type
        offset, size = end + -end % module.alignment_of(type), module.size_of(type)
        places.append((offset, size))
        end = offset + size
        buffer, byte = LLVM.GetParam(entry, 0), module.integer_type(8)
        address = LLVM.BuildGEP2(builder, byte, buffer, [module.integer(offset)], "")
        arguments.append(address if by_value else LLVM.BuildLoad2(builder, type, address, ""))
    call = LLVM.BuildCall2(builder, LLVM.GlobalGetValueType(kernel), kernel, arguments, "")
    for index in range(1, len(arguments) + 1):
        for kind in map(attribute_kind, ("byval", "align", "zeroext", "signext")):
            if attribute := LLVM.GetEnumAttributeAtIndex(kernel, index, kind):
                LLVM.AddCallSiteAttribute(call, index, attribute)
    LLVM.BuildRetVoid(builder)
    LLVM.SetFunctionCallConv(kernel, 0)
    return name_of(kernel), c_void_p(entry), _max_threads(kernel), uses_heap, places


def _max_threads(kernel: Value) -> int:
    for key in ("nvvm.reqntid", "nvvm.maxntid"):
        if attribute := LLVM.GetStringAttributeAtIndex(kernel, FUNCTION_INDEX, key, len(key)):
            sizes = text_of(LLVM.GetStringAttributeValue, attribute).split(",")
            return min(math.prod(map(int, sizes)), _MAX_THREADS)
    return _MAX_THREADS


def _retarget(module: Module, function: Value) -> None:
    for key in ("target-cpu", "target-features"):
        LLVM.RemoveStringAttributeAtIndex(function, FUNCTION_INDEX, key, len(key))
    # A large frame then touches each of its pages, and cannot jump over the end of its stack.
    key, value = "probe-stack", "inline-asm"
    probe = LLVM.CreateStringAttribute(module.context, key, len(key), value, len(value))
    LLVM.AddAttributeAtIndex(function, FUNCTION_INDEX, probe)
    LLVM.SetVisibility(function, 0)
    LLVM.SetLinkage(function, INTERNAL_LINKAGE)
