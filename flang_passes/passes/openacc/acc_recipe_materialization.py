"""The pass `acc-recipe-materialization`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import get_args

from mlir import ir

from flang_passes.dialects import fir, ops, types
from flang_passes.dialects.acc import CLAUSES_WITH_RECIPE, COMPUTE_CONSTRUCTS, RECIPES
from flang_passes.dialects.build import Builder, Group, set_operand, set_operands
from flang_passes.dialects.type_parser import type_of
from flang_passes.ir import Value, editing
from flang_passes.ir.cloning import clone
from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.symbols import Symbols
from flang_passes.ir.traversal import ancestors, defining_op, enclosing, find, has_uses, users
from flang_passes.openacc.arithmetic import known_integer
from flang_passes.openacc.device_clauses import Clauses, DeviceType
from flang_passes.openacc.dimensions import has_par_dims, set_par_dims
from flang_passes.openacc.map_queries import mapped_variable
from flang_passes.openacc.policy import gang_dim1_par_dims, seq_par_dims
from flang_passes.openacc.recipes import Instance, adapt
from flang_passes.openacc.regions import body_of, single_exit
from flang_passes.passes.base import Pass, Report
from flang_passes.verifier.checks.acc_constructs import LOOPS

_KINDS = ("firstprivate", "private", "reduction")
_CONSTRUCTS = (*COMPUTE_CONSTRUCTS, "acc.loop")


@dataclass(frozen=True)
class AccRecipeMaterialization(Pass):
    """Inline the recipes of OpenACC private, firstprivate and reduction clauses where they apply.

    No such clause and no recipe is left.
    """

    name = "acc-recipe-materialization"

    def run(self, module: ir.Operation, report: Report) -> None:
        found = find(module, *RECIPES, *CLAUSES_WITH_RECIPE, *_CONSTRUCTS, post_order=True)
        constructs = [op for op in found if op.name in _CONSTRUCTS]
        served: dict[ir.Operation, list[ir.Operation]] = {
            op: [] for op in found if op.name in CLAUSES_WITH_RECIPE
        }
        for construct in constructs:
            for clause in _clauses_of(construct):
                served[clause].append(construct)
        symbols = Symbols()
        instances = {clause: _plan(clause, symbols) for clause in served if served[clause]}

        for clause, its_constructs in served.items():
            if not its_constructs:
                report.missed(
                    clause, f"no construct has this clause on {fir.describe(clause.result)}"
                )
            for copy in _one_for_each(clause, its_constructs):
                instances[copy] = Instance(copy, instances[clause].recipe)
        for construct in constructs:
            if own := [instances[clause] for clause in _clauses_of(construct)]:
                _Site(construct, report).materialize(own)

        recipes = [op for op in found if op.name in RECIPES]
        editing.erase(*recipes)
        if recipes:
            report.count("recipes erased", len(recipes))


def _clauses_of(construct: ir.Operation) -> list[ir.Operation]:
    groups = ops.operand_groups(construct)
    clauses: dict[ir.Operation, None] = {}
    for kind in _KINDS:
        for value in groups[f"{kind}Operands"]:
            if (clause := defining_op(value, f"acc.{kind}")) is None:
                raise InvalidOperation(construct, f"expected {kind} as defining op")
            clauses[clause] = None
    return list(clauses)


def _plan(clause: ir.Operation, symbols: Symbols) -> Instance:
    if enclosing(clause, *RECIPES) is not None:
        raise InvalidOperation(clause, "cannot be materialized inside a recipe")
    reference = clause.attributes.get("recipe")
    recipe = None if reference is None else symbols.lookup(clause, reference)
    if recipe is None or recipe.name != f"{clause.name}.recipe":
        subject = fir.describe(clause.result)
        raise InvalidOperation(clause, f"needs an '{clause.name}.recipe' for {subject}")
    return Instance(clause, recipe)


def _one_for_each(clause: ir.Operation, constructs: list[ir.Operation]) -> list[ir.Operation]:
    """Give each construct a clause op that nothing outside it uses. Gives the new ones."""
    shared = len(constructs) != 1
    own = {op: clone(clause, ir.InsertionPoint(op)) if shared else clause for op in constructs}

    def around(op: ir.Operation) -> ir.Operation | None:
        return next((own[parent] for parent in ancestors(op) if parent in own), None)

    for user in users(clause.result):
        if (serving := own[user] if user in own else around(user)) is None:
            value = adapt(Builder.before(user), ops.operand(clause, "var"), clause.result.type)
        else:
            value = serving.result
        editing.replace_uses(clause.result, value, within=[user])
    if not shared:
        return []
    for copy in own.values():
        if (outer := around(copy)) is not None:
            set_operand(copy, "var", outer.result)
    editing.erase(clause)
    return list(own.values())


class _Site:
    """A compute construct or a loop that takes in its recipes."""

    def __init__(self, construct: ir.Operation, report: Report) -> None:
        self.op = construct
        self.report = report
        self.is_loop = construct.name == "acc.loop"
        self._mapped: dict[ir.Operation, Value] = {}
        """The variable of each reduction clause on the device, unless this is a loop."""

    def materialize(self, instances: list[Instance]) -> None:
        reductions = [each for each in instances if each.has("combiner")]
        groups: dict[str, list[Value]] = {f"{kind}Operands": [] for kind in _KINDS}
        if self.is_loop:
            # The loop itself is outside its body, where the copies are.
            originals = {each.clause.result: ops.operand(each.clause, "var") for each in instances}
            cached = ops.operands(self.op, "cacheOperands")
            groups["cacheOperands"] = [originals.get(value, value) for value in cached]
        elif reductions:
            groups["dataClauseOperands"] = self._map_reductions(reductions)
        self.op = set_operands(self.op, groups)
        for instance in instances:
            clause, kind = instance.clause, instance.clause.name.removeprefix("acc.")
            self._tell(instance, kind)
            builder, private = (self._reduce if kind == "reduction" else self._privatize)(instance)
            if has_uses(clause.result):
                editing.replace_uses(clause.result, adapt(builder, private, clause.result.type))
            editing.erase(clause)

    def _tell(self, instance: Instance, kind: str) -> None:
        clause, report = instance.clause, self.report
        report.count(f"{kind} clauses materialized")
        if (type := ops.operand(clause, "var").type) != instance.type:
            problem = f"is of type '{type}', but its recipe is for '{instance.type}'"
            report.warning(clause, f"{fir.describe(clause.result)} {problem}")
        if report.wants_remarks:
            subject, where = fir.describe(clause.result), self.op.name
            report.passed(clause, f"the {kind} copy of {subject} is made for '{where}'")
            if not has_uses(clause.result):
                report.missed(clause, f"nothing in '{where}' uses the copy of {subject}")

    def _at_start(self, clause: ir.Operation) -> Builder:
        body = body_of(self.op)
        if not len(body.blocks):
            single_exit(body)
        return Builder.at_start(body.blocks[0], clause.location)

    @cached_property
    def _exit(self) -> ir.Operation:
        return single_exit(body_of(self.op))

    def _privatize(self, instance: Instance) -> tuple[Builder, Value]:
        clause = instance.clause
        original = ops.operand(clause, "var")
        if instance.has("copy") or instance.reads_original("init", "destroy"):
            original = _map_initial_value(clause)
        builder = self._at_start(clause)
        made = instance.inline("init", builder, original)
        if made[0] != original and (definition := defining_op(made[0])) is not None:
            instance.give_name(definition)
        if instance.has("copy"):
            instance.inline("copy", builder, original, *made)
        if instance.has("destroy"):
            instance.inline("destroy", Builder.before(self._exit), original, *made)
        return builder, made[0]

    def _reduce(self, instance: Instance) -> tuple[Builder, Value]:
        clause = instance.clause
        if not self.is_loop:
            end, start = Builder.before(self._exit, clause.location), self._at_start(clause)
        else:
            # From another block, the clause op would not run once for each run of the loop.
            start = Builder.before(
                clause if clause.block == self.op.block else self.op, clause.location
            )
            end = Builder.after(self.op, clause.location)
        original = adapt(start, self._mapped.get(clause, ops.operand(clause, "var")), instance.type)

        init = start.create(
            "acc.reduction_init",
            {"var": original, "bounds": ops.operands(clause, "bounds")},
            results=[instance.type],
            attributes={"reductionOperator": instance.recipe.attributes["reductionOperator"]},
        )
        instance.give_name(init)
        inside = Builder.at_end(editing.add_block(body_of(init)))
        inside.create("acc.yield", instance.inline("init", inside, original))

        operands = {"destVar": original, "srcVar": init.result}
        combine = end.create("acc.reduction_combine_region", operands)
        inside = Builder.at_end(editing.add_block(body_of(combine)))
        instance.inline("combiner", inside, original, init.result)
        inside.create("acc.yield")
        if instance.has("destroy"):
            instance.inline("destroy", end, original, init.result)

        for op in init, combine:
            if not self.is_loop:
                set_par_dims(op, seq_par_dims() if self._is_serial else gang_dim1_par_dims())
            for loop in find(op, *LOOPS):
                if not has_par_dims(loop):
                    set_par_dims(loop, seq_par_dims())
        return start, init.result

    @cached_property
    def _is_serial(self) -> bool:
        """On every type of device, since this pass does not know which it will be."""
        return all(Clauses(self.op, device).is_serial() for device in get_args(DeviceType))

    def _map_reductions(self, reductions: list[Instance]) -> list[Value]:
        """See that each variable is on the device. Gives the construct's data operands."""
        data = ops.operands(self.op, "dataClauseOperands")
        mappings: dict[Value | None, list[ir.Operation]] = {}
        for entry in map(defining_op, data):
            if entry is not None and entry.name != "acc.attach":
                for value in mapped_variable(entry), entry.result:
                    mappings.setdefault(value, []).append(entry)
        for clause in (instance.clause for instance in reductions):
            known = mappings.get(ops.operand(clause, "var"), ())
            entry = next((entry for entry in known if _covers(entry, clause)), None)
            if entry is None:
                entry = self._copy_in_and_out(clause)
                data.append(entry.result)
                self.report.count("reduction variables mapped")
            self._mapped[clause] = entry.result
        return data

    def _copy_in_and_out(self, clause: ir.Operation) -> ir.Operation:
        variable = ops.operand(clause, "var")
        operands: dict[str, Group] = {
            "var": variable,
            "bounds": ops.operands(clause, "bounds"),
            "asyncOperands": ops.operands(self.op, "asyncOperands"),
        }
        attributes = {
            "dataClause": "acc_reduction",
            "implicit": True,
            **_attributes(clause, "varType", "name"),
            **_attributes(self.op, "asyncOperandsDeviceType", "asyncOnly"),
        }
        entry = Builder.before(self.op, clause.location).create(
            "acc.copyin", operands, results=[variable.type], attributes=attributes
        )
        Builder.after(self.op, clause.location).create(
            "acc.copyout", {"accVar": entry.result, **operands}, attributes=attributes
        )
        return entry


def _attributes(op: ir.Operation, *names: str) -> dict[str, ir.Attribute | None]:
    return {name: op.attributes.get(name) for name in names}


def _covers(entry: ir.Operation, clause: ir.Operation) -> bool:
    """Whether a mapping of a clause's variable is sure to hold all that the clause names."""
    bounds = ops.operands(entry, "bounds")
    return not bounds or [*map(_section, bounds)] == [
        *map(_section, ops.operands(clause, "bounds"))
    ]


def _section(bound: Value) -> object:
    """What is equal for two bounds that name the same elements."""
    if (op := defining_op(bound, "acc.bounds")) is None:
        return bound
    groups = ops.operand_groups(op)
    ends = [*groups["lowerbound"], *(groups["upperbound"] or groups["extent"])]
    numbers = [value if (number := known_integer(value)) is None else number for value in ends]
    return bool(groups["upperbound"]), [(isinstance(end, int), end) for end in numbers]


def _map_initial_value(clause: ir.Operation) -> Value:
    variable = ops.operand(clause, "var")
    # Bounds describe the data, and it is the descriptor itself that is mapped.
    bounds = [] if types.is_box_address(type_of(variable)) else ops.operands(clause, "bounds")
    return (
        Builder.before(clause)
        .create(
            "acc.firstprivate_map",
            {"var": variable, "bounds": bounds},
            results=[variable.type],
            attributes=_attributes(clause, "varType", "name", "implicit", "structured"),
        )
        .result
    )
