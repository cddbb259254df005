"""The variables of DO loops, which OpenACC makes private to the thread that runs the loop.

Where Flang makes an `acc.loop` of a DO loop, the variable is private to that loop, so later code
does not see its value. Where Flang makes plain FIR of it, the variable is not private at all.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from mlir import ir

from flang_passes import acc, arith, fir, fortran, func, hlfir, memory, sources, types, value_bounds
from flang_passes import AnyOp, Builder, Report, Value
from flang_passes import ancestors, defining_op, enclosing, find, has_trait, is_a, is_defined_inside
from flang_passes import next_op, type_of, users, walk
from flang_passes.openacc.utils.recipe_clauses import drop_private
from flang_passes.openacc.utils.scalar_recipes import scalar_recipe


def do_variables_of(loop: AnyOp) -> list[Value]:
    """The variables to which an `acc.loop` or a `fir.do_loop` stores its indices."""
    if (directive := acc.Loop.of(loop)) is not None:
        indices = list(directive.entry_block.arguments)
    elif (plain := fir.DoLoop.of(loop)) is not None and not plain.unordered:
        indices = list(plain.entry_block.arguments)[1:2]
    else:
        return []
    return [stores[-1].memref for index in indices if (stores := users(index, fir.Store))]


def make_private(outermost: acc.PrivatizingConstruct, report: Report) -> None:
    """Make the variable of each DO loop in plain FIR private to the parallel loop around it."""
    for op, variable in list(_plain_do_variables(outermost)):
        if (loop := _parallel_loop_around(op)) is not None and _add_private(loop, variable):
            report.passed(op, f"{fir.describe(variable)} is made private")
            report.count("DO variables made private")


def _plain_do_variables(root: AnyOp) -> Iterator[tuple[ir.Operation, Value]]:
    for op in find(root, "fir.do_loop", "fir.store"):
        if is_a(op, fir.DoLoop):
            yield from ((op, v) for v in do_variables_of(op) if _is_named_variable(v))
        elif _counts_down_trips(fir.Store(op)):
            # In a loop of branches, the next store steps the variable.
            step = next_op(op)
            while step is not None and not is_a(step, fir.Store):
                step = next_op(step)
            if step is not None and _is_named_variable(variable := fir.Store(step).memref):
                yield step, variable


def _is_named_variable(address: Value) -> bool:
    return defining_op(address, fir.AnyDeclare) is not None


def _counts_down_trips(store: fir.Store) -> bool:
    slot, step = defining_op(store.memref, fir.Alloca), defining_op(store.value, arith.Subi)
    if slot is None or step is None or slot.bindc_name or slot.uniq_name:
        return False
    old = defining_op(step.lhs, fir.Load)
    return old is not None and old.memref == store.memref


def _parallel_loop_around(op: AnyOp) -> acc.Loop | None:
    """The nearest loop whose iterations may run on different threads."""
    if enclosing(op, acc.Serial) is not None:
        return None
    return next(
        (loop for loop in map(acc.Loop.of, ancestors(op)) if loop and loop.independent), None
    )


def _add_private(loop: acc.Loop, variable: Value) -> bool:
    """Add a `private` clause, unless each iteration has a copy. The body is bound to it later."""
    if is_defined_inside(variable, loop):
        return False
    places = memory.Places()
    values = loop.private_operands + loop.reduction_operands
    if any(places.are_same(places.of(value), places.of(variable)) for value in values):
        return False
    clause = acc.Private.create(
        Builder.before(loop),
        variable,
        var_type=types.pointee(type_of(variable)),
        implicit=True,
        name_=fir.variable_name(variable),
    )
    clause.recipe = scalar_recipe(clause).sym_name
    loop.private_operands += [clause.result]
    return True


def keep_final_values(outermost: acc.PrivatizingConstruct, report: Report) -> None:
    """Store the final value of a sequential loop's variable, wherever it may be used."""
    private_indices = [
        (loop, clause)
        for loop in find(outermost, acc.Loop)
        for clause in _clauses_that_lose_values(loop)
    ]
    if not private_indices:
        return
    function = enclosing(outermost, func.AnyFunction)
    reads = _Reads(function if function and isinstance(outermost, acc.Loop) else outermost)
    wanted = [
        (loop, clause)
        for loop, clause in private_indices
        if reads.may_follow(loop, clause.var) or _is_copied_out(loop, clause.var)
    ]
    for loop, clause in reversed(wanted):
        variable = clause.var
        if loop.step:
            _store_final_value(loop, variable)
        else:
            drop_private(clause, loop)  # The body steps the variable itself.
        if (parallel := _parallel_loop_around(loop)) is not None:
            _add_private(parallel, variable)
        report.passed(loop, f"{fir.describe(variable)} keeps its value after the loop")
        report.count("final values stored")


def _clauses_that_lose_values(loop: acc.Loop) -> list[acc.Private]:
    """Flang's own `private` clauses for a sequential loop's variables, with no store after it."""
    if loop.independent or loop.combined:
        return []
    if not loop.step:
        variables = [variable for _, variable in _plain_do_variables(loop)]
    elif len(loop.step) == 1 and loop.inclusive_upperbound:
        variables = do_variables_of(loop)
    else:
        return []
    clauses = (defining_op(fir.original_def(variable), acc.Private) for variable in variables)
    following = next_op(loop)
    return [
        clause
        for clause in dict.fromkeys(filter(None, clauses))
        if clause.implicit
        and clause.result in loop.private_operands
        and not (following and fir.is_store_to(following, clause.var))
    ]


class _Reads:
    """Where in an op each variable, and each private copy, is read for the last time."""

    def __init__(self, scope: AnyOp) -> None:
        self._places = memory.Places()
        self._positions = {op: number for number, op in enumerate(walk(scope))}
        self._last: dict[Hashable, int] = {
            self._key(variable): number
            for op, number in self._positions.items()
            for variable in _variables_read(op)
        }

    def _key(self, variable: Value) -> Hashable:
        place = self._places.of(variable)
        return place.root, place.clause

    def may_follow(self, loop: acc.Loop, variable: Value) -> bool:
        """Whether it is read further on, or in a later trip of a loop around this one."""
        start, parallel = self._positions[loop.operation], _parallel_loop_around(loop)
        for op in (op for op in ancestors(loop) if op in self._positions):
            is_parallel = parallel is not None and op == parallel.operation
            has_branches = any(len(region.blocks) > 1 for region in op.regions)
            if has_branches or (_is_loop(op) and not is_parallel):
                start = self._positions[op]
            if is_parallel:
                break
        return self._last.get(self._key(variable), -1) > start


def _is_loop(op: ir.Operation) -> bool:
    return is_a(op, acc.Loop) or has_trait(op, "LoopLikeOpInterface")


def _variables_read(op: AnyOp) -> list[Value]:
    if is_a(op, acc.DataClause, acc.PrivatizingConstruct, fir.AnyDeclare, fir.Store):
        return []
    assignment = hlfir.Assign.of(op)
    return list(
        filter(sources.is_address, [assignment.rhs] if assignment else op.operation.operands)
    )


def _is_copied_out(loop: acc.Loop, variable: Value) -> bool:
    """Whether one thread runs the loop, and a data clause around it asks for the variable back."""
    if _parallel_loop_around(loop) or not enclosing(loop, acc.Serial, acc.Kernels):
        return False
    places = memory.Places()
    around = (acc.ComputeConstruct.of(op) or acc.Data.of(op) for op in ancestors(loop))
    return any(
        users(value, acc.Copyout) and places.are_same(places.of(value), places.of(variable))
        for construct in filter(None, around)
        for value in construct.data_clause_operands
    )


def _store_final_value(loop: acc.Loop, variable: Value) -> None:
    builder, type = Builder.before(loop), loop.entry_block.arguments[0].type
    math = fortran.Arithmetic(
        builder, type if value_bounds.width_of(type) > value_bounds.INDEX_WIDTH else None
    )
    first, last, step = (math.term(v[0]) for v in (loop.lowerbound, loop.upperbound, loop.step))
    trips = math.maximum(math.divide(math.add(math.subtract(last, first), step), step), 0)
    final = math.value(math.add(first, math.multiply(trips, step)))
    fir.store(Builder.after(loop), fortran.convert_integer(builder, final, type), variable)
