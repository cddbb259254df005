"""The pass `acc-declare-ctor-dtor-conversion`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, builtin, llvm, types
from flang_passes import SYMBOL_TABLES, Builder, Error, Pass, Report
from flang_passes import add_block, erase, find, get_attribute, is_a, last_op, move_blocks, ops_in
from flang_passes import position_of, symbols

_PROCEDURE = types.llvm_function()


@dataclass(frozen=True)
class AccDeclareCtorDtorConversion(Pass):
    """Turn `acc.global_ctor` and `acc.global_dtor` into functions that run at start and exit."""

    name = "acc-declare-ctor-dtor-conversion"

    priority: int = 102
    """Their place in LLVM's lists. Constructors with a lower number run earlier."""
    generate_dtors: bool = True
    """If false, the destructors are dropped."""
    extra_constructors: tuple[str, ...] = ()
    """Functions without arguments that one more constructor calls."""
    entry_only_constructors: tuple[str, ...] = ()
    """Functions that it also calls, if the module has the entry point."""
    entry_point_name: str = ""
    """The symbol of the program's entry point."""
    extra_ctor_name: str = "acc.extra_ctor"
    """The name of that constructor."""

    def run(self, module: builtin.Module, report: Report) -> None:
        if not 0 <= self.priority < 1 << 31:
            raise Error(f"'priority' cannot be {self.priority}")
        body = module.entry_block
        constructors = [
            _convert(body, op) for op in find(module, acc.GlobalCtor, skip=SYMBOL_TABLES)
        ]
        old_destructors = find(module, acc.GlobalDtor, skip=SYMBOL_TABLES)
        if self.generate_dtors:
            destructors = [_convert(body, op) for op in old_destructors]
        else:
            destructors = []
            erase(*old_destructors)
        if extra := self._extra_callees(module):
            constructors.append(_caller_of(module, self.extra_ctor_name, extra))
        self._register(body, "ctors", constructors)
        self._register(body, "dtors", destructors)
        report.count("functions registered", len(constructors) + len(destructors))

    def _extra_callees(self, module: builtin.Module) -> list[str]:
        has_entry_point = symbols(module).lookup(module, self.entry_point_name) is not None
        return [*self.extra_constructors, *(self.entry_only_constructors * has_entry_point)]

    def _register(self, body: ir.Block, kind: str, functions: list[llvm.Func]) -> None:
        """LLVM has one list of each kind, so those of the module are merged."""
        if not functions:
            return
        builder, op_name = Builder.at_end(body), f"llvm.mlir.global_{kind}"
        old = ops_in(body, op_name)
        added: dict[str, list[object]] = {
            kind: [function.sym_name for function in functions],
            "priorities": [self.priority] * len(functions),
            "data": [ir.Attribute.parse("#llvm.zero", builder.context)] * len(functions),
        }
        merged = {
            field: [*(entry for op in old for entry in get_attribute(op, field)), *entries]
            for field, entries in added.items()
        }
        builder.create(op_name, attributes=merged)
        erase(*old)


def _new_procedure(body: ir.Block, name: str) -> llvm.Func:
    builder = Builder.at_end(body)
    return llvm.Func.create(builder, sym_name=name, function_type=_PROCEDURE, linkage="internal")


def _convert(body: ir.Block, op: acc.GlobalCtor | acc.GlobalDtor) -> llvm.Func:
    function = _new_procedure(body, op.sym_name)
    move_blocks(op.region, function.body)
    erase(op)
    for block in list(function.body) or [add_block(function.body)]:
        end = last_op(block)
        if end is None or is_a(end, acc.Terminator):
            llvm.Return.create(Builder.at_end(block))
            erase(*filter(None, [end]))
    return function


def _caller_of(module: builtin.Module, name: str, callees: list[str]) -> llvm.Func:
    """LLVM's list cannot name a function that is only declared."""
    table, body = symbols(module), module.entry_block
    if (taken := table.lookup(module, name)) is not None:
        raise Error(f"the name '{name}' of the constructor is taken", position_of(taken.location))
    for callee in callees:
        if (existing := table.lookup(module, callee)) is None:
            llvm.Func.create(
                Builder.at_end(body),
                sym_name=callee,
                function_type=_PROCEDURE,
                sym_visibility="private",
            )
        elif (declared := llvm.Func.of(existing)) is None or declared.function_type != _PROCEDURE:
            message = f"'{callee}' must be an 'llvm.func' without arguments or results"
            raise Error(message, position_of(existing.location))
    function = _new_procedure(body, name)
    builder = Builder.in_new_block(function.body)
    for callee in callees:
        llvm.Call.create(builder, callee=callee, op_bundle_sizes=[])
    llvm.Return.create(builder)
    return function
