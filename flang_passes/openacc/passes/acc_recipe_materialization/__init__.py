"""The pass `acc-recipe-materialization`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

from mlir import ir

from flang_passes import acc, fir, fortran, types
from flang_passes import Builder, InvalidOperation, Pass, Report, Value
from flang_passes import ancestors, clone, defining_op, enclosing, erase, find, has_trait, has_uses
from flang_passes import is_a, replace_uses, type_of, users, walk
from flang_passes.openacc.passes.acc_recipe_materialization.inlining import RecipeUse
from flang_passes.openacc.passes.acc_repair_frontend.clauses import repair_clauses
from flang_passes.openacc.utils.device_clauses import Clauses, DeviceType
from flang_passes.openacc.utils.dimensions import has_par_dims, set_par_dims
from flang_passes.openacc.utils.frontend_faults import unrepaired_clauses
from flang_passes.openacc.utils.policy import gang_dim1_par_dims, seq_par_dims
from flang_passes.openacc.utils.recipe_clauses import recipe_clause_operands
from flang_passes.openacc.utils.regions import single_exit
from flang_passes.openacc.utils.sections import is_same_section


@dataclass(frozen=True)
class AccRecipeMaterialization(Pass):
    """Inline the recipes of OpenACC private, firstprivate and reduction clauses where they apply.

    No such clause and no recipe is left.
    """

    name = "acc-recipe-materialization"

    hoist_from_seq_loops: bool = False
    """Make a `seq` loop's private copies before it, so that they last from one trip to the next."""
    device_type: DeviceType = "none"
    """The device whose clauses say which loops are `seq`."""

    def run(self, module: ir.Operation, report: Report) -> None:
        if faults := unrepaired_clauses(module):
            for clause, fault in faults.items():
                report.warning(clause, f"{fault}; run 'acc-repair-frontend' first")
            repair_clauses(module, report)
        constructs = find(module, acc.PrivatizingConstruct, post_order=True)
        constructs_of: dict[acc.RecipeClause, list[acc.PrivatizingConstruct]] = {
            clause: [] for clause in find(module, acc.RecipeClause)
        }
        for construct in constructs:
            for clause in _clauses_of(construct):
                constructs_of[clause].append(construct)
        uses = {clause: RecipeUse(clause) for clause in constructs_of if constructs_of[clause]}
        recipes = find(module, acc.Recipe)

        for clause, its_constructs in constructs_of.items():
            if not its_constructs:
                subject = fir.describe(clause.result)
                report.missed(clause, f"no construct has this clause on {subject}")
            uses.update(
                (copy, RecipeUse(copy)) for copy in _copy_for_each_construct(clause, its_constructs)
            )
        for construct in constructs:
            if own := [uses[clause] for clause in _clauses_of(construct)]:
                hoists = self.hoist_from_seq_loops and self._is_seq_loop(construct)
                _Materializer(construct, report, hoists=hoists).run(own)
        if recipes:
            erase(*recipes)
            report.count("recipes erased", len(recipes))

    def _is_seq_loop(self, op: acc.PrivatizingConstruct) -> bool:
        if not isinstance(op, acc.Loop):
            return False
        return Clauses(op, self.device_type).mode() == "seq" or bool(enclosing(op, acc.Serial))


def _clauses_of(construct: acc.PrivatizingConstruct) -> list[acc.RecipeClause]:
    """The clauses of a construct, each once: firstprivate, then private, then reduction."""
    clauses: dict[acc.RecipeClause, None] = {}
    for kind, values in sorted(recipe_clause_operands(construct).items()):
        for value in values:
            if not (clause := defining_op(value, acc.RecipeClause)) or clause.name != f"acc.{kind}":
                raise InvalidOperation(construct, f"expected {kind} as defining op")
            clauses[clause] = None
    return list(clauses)


def _copy_for_each_construct(
    clause: acc.RecipeClause, constructs: list[acc.PrivatizingConstruct]
) -> list[acc.RecipeClause]:
    """Give each construct a clause op that nothing outside it uses. Returns the new clause ops."""
    needs_copies = len(constructs) != 1
    own = {
        op.operation: clone(clause, Builder.before(op).point) if needs_copies else clause
        for op in constructs
    }

    def around(op: ir.Operation | acc.RecipeClause) -> acc.RecipeClause | None:
        return next((own[parent] for parent in ancestors(op) if parent in own), None)

    for user in users(clause.result):
        if nearest := own.get(user) or around(user):
            value: Value = nearest.result
        else:
            value = fortran.adapt(Builder.before(user), clause.var, clause.result.type)
        replace_uses(clause.result, value, within=[user])
    if not needs_copies:
        return []
    for copy in own.values():
        if outer := around(copy):
            copy.var = outer.result
    erase(clause)
    return list(own.values())


class _Materializer:
    """Replaces the clauses of one compute construct or loop with the code of their recipes."""

    def __init__(
        self, construct: acc.PrivatizingConstruct, report: Report, *, hoists: bool
    ) -> None:
        self.op = construct
        self.hoists = hoists
        """Whether the copies that the source asks for are made outside this loop."""
        self.report = report
        self.on_device: dict[acc.RecipeClause, Value] = {}
        """The mapped variable of each reduction clause, unless this is a loop."""

    def run(self, uses: list[RecipeUse]) -> None:
        op, clauses = self.op, [use.clause for use in uses]
        if isinstance(op, acc.Loop) and op.cache_operands:
            # The loop itself is outside its body, where the copies are.
            originals: dict[Value, Value] = {clause.result: clause.var for clause in clauses}
            op.cache_operands = [originals.get(value, value) for value in op.cache_operands]
        if isinstance(op, acc.ComputeConstruct) and op.reduction_operands:
            self._map_reductions(op, [each for each in clauses if isinstance(each, acc.Reduction)])
        for kind in (kind for kind, values in recipe_clause_operands(op).items() if values):
            setattr(op, f"{kind}_operands", [])
        for use, clause in zip(uses, clauses, strict=True):
            self._report_on(use)
            make_copy = self._reduce if isinstance(clause, acc.Reduction) else self._privatize
            builder, private = make_copy(use)
            if has_uses(clause.result):
                replace_uses(clause.result, fortran.adapt(builder, private, clause.result.type))
            erase(clause)

    def _report_on(self, use: RecipeUse) -> None:
        clause, report, where = use.clause, self.report, self.op.name
        kind = clause.name.removeprefix("acc.")
        report.count(f"{kind} clauses materialized")
        if clause.var.type != use.type:
            problem = f"is of type '{clause.var.type}', but its recipe is for '{use.type}'"
            report.warning(clause, f"{fir.describe(clause.result)} {problem}")
        if report.wants_remarks:
            subject = fir.describe(clause.result)
            report.passed(clause, f"the {kind} copy of {subject} is made for '{where}'")
            if not has_uses(clause.result):
                report.missed(clause, f"nothing in '{where}' uses the copy of {subject}")

    def _at_start(self, clause: acc.RecipeClause) -> Builder:
        if not len(self.op.region.blocks):
            single_exit(self.op.region)
        return Builder.at_start(self.op.entry_block, clause.location)

    @cached_property
    def _exit(self) -> ir.Operation:
        return single_exit(self.op.region)

    def _privatize(self, use: RecipeUse) -> tuple[Builder, Value]:
        reads_original = use.has("copy") or use.reads_original("init", "destroy")
        # The loop of a routine runs where its variables are.
        is_in_routine = is_a(self.op, acc.Loop) and not enclosing(self.op, acc.ComputeConstruct)
        needs_map = reads_original and not is_in_routine
        original = _map_initial_value(use.clause) if needs_map else use.clause.var
        is_outside = self.hoists and not use.clause.implicit
        builder = Builder.before(self.op) if is_outside else self._at_start(use.clause)
        made = use.inline("init", builder, original)
        if made[0] != original and (definition := defining_op(made[0])):
            use.give_name(definition)
        if use.has("copy"):
            use.inline("copy", builder, original, *made)
        if use.has("destroy"):
            end = Builder.after(self.op) if is_outside else Builder.before(self._exit)
            use.inline("destroy", end, original, *made)
        return builder, made[0]

    def _reduce(self, use: RecipeUse) -> tuple[Builder, Value]:
        clause, location, is_loop = use.clause, use.clause.location, isinstance(self.op, acc.Loop)
        if is_loop:
            # From another block, the clause op would not run once for each run of the loop.
            start = Builder.before(clause if clause.block == self.op.block else self.op, location)
            end = Builder.after(self.op, location)
        else:
            end, start = Builder.before(self._exit, location), self._at_start(clause)
        original = fortran.adapt(start, self.on_device.get(clause, clause.var), use.type)

        operator = acc.ReductionRecipe(use.recipe).reduction_operator
        init = acc.ReductionInit.create(
            start, original, clause.bounds, reduction_operator=operator, result_type=use.type
        )
        use.give_name(init.operation)
        inside = Builder.in_new_block(init.region)
        acc.Yield.create(inside, use.inline("init", inside, original))

        combine = acc.ReductionCombineRegion.create(end, dest_var=original, src_var=init.result)
        inside = Builder.in_new_block(combine.region)
        use.inline("combiner", inside, original, init.result)
        acc.Yield.create(inside)
        if use.has("destroy"):
            use.inline("destroy", end, original, init.result)

        for op in init, combine:
            if not is_loop:
                set_par_dims(op, seq_par_dims() if self._is_serial else gang_dim1_par_dims())
            for inner in walk(op):
                if has_trait(inner, "LoopLikeOpInterface") and not has_par_dims(inner):
                    set_par_dims(inner, seq_par_dims())
        return start, init.result

    @cached_property
    def _is_serial(self) -> bool:
        """Whether one thread runs the construct on every type of device."""
        return all(Clauses(self.op, device).is_serial() for device in get_args(DeviceType))

    def _map_reductions(self, op: acc.ComputeConstruct, clauses: list[acc.Reduction]) -> None:
        """Find the construct's mapping of each variable, or else add one."""
        data = op.data_clause_operands
        mappings: dict[Value, list[acc.DataEntry | acc.MapInfo]] = {}
        for value in data:
            entry = defining_op(value, acc.DataEntry) or defining_op(value, acc.MapInfo)
            if entry and not isinstance(entry, acc.Attach):
                mappings.setdefault(entry.var, []).append(entry)
                mappings.setdefault(value, []).append(entry)
        for clause in clauses:
            for entry in mappings.get(clause.var, ()):
                if not entry.bounds or is_same_section(entry.bounds, clause.bounds):
                    break
            else:
                entry = _copy_in_and_out(op, clause)
                data.append(entry.result)
                self.report.count("reduction variables mapped")
            self.on_device[clause] = entry.result
        op.data_clause_operands = data


def _copy_in_and_out(construct: acc.ComputeConstruct, clause: acc.Reduction) -> acc.Copyin:
    shared: dict[str, Any] = {
        "var": clause.var,
        "var_type": clause.var_type,
        "bounds": clause.bounds,
        "name_": clause.name_,
        "data_clause": "acc_reduction",
        "implicit": True,
        "async_operands": construct.async_operands,
        "async_operands_device_type": construct.async_operands_device_type,
        "async_only": construct.async_only,
    }
    before = Builder.before(construct, clause.location)
    entry = acc.Copyin.create(before, **shared)
    acc.Copyout.create(Builder.after(construct, clause.location), entry.result, **shared)
    return entry


def _map_initial_value(clause: acc.RecipeClause) -> Value:
    return acc.FirstprivateMap.create(
        Builder.before(clause),
        clause.var,
        # Bounds describe the data, and it is the descriptor itself that is mapped.
        bounds=[] if types.is_box_address(type_of(clause.var)) else clause.bounds,
        var_type=clause.var_type,
        name_=clause.name_,
        implicit=clause.implicit,
        structured=clause.structured,
    ).result
