"""Typed ops: a class for each op, made from its table when it is first asked for.

`fir.Store(op)` is a view of a real op. Its operands, results, regions, successors and attributes
are fields, under their .td names in snake case. `stubs/` shows the same classes to mypy.
"""

from __future__ import annotations

import keyword
import re
from _thread import RLock
from collections.abc import Callable, Iterator
from functools import cache
from inspect import unwrap
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, NamedTuple, TypeVar, get_args

from mlir import ir

from flang_passes.dialects.ods.attribute_values import own_attribute, set_attribute
from flang_passes.dialects.ods.build import Builder, update_operands
from flang_passes.dialects.ods.interfaces import INTERFACES
from flang_passes.dialects.ods.ops import operand_ranges
from flang_passes.dialects.ods.spec import DIALECTS, OpSpec, any_op_spec, table
from flang_passes.ir import Value
from flang_passes.ir.bindings import address
from flang_passes.ir.context import context_of
from flang_passes.ir.errors import EditError, position_of
from flang_passes.ir.handles import AnyOp, View, erased_error
from flang_passes.ir.known_dialects import UPSTREAM_DIALECTS
from flang_passes.ir.traversal import entry_block

Role = Literal["operand", "attribute", "result", "region", "successor"]


class Op(View):
    """What all typed ops have."""

    __slots__ = ("_address", "_erased")

    spec: ClassVar[OpSpec]

    def __init__(self, op: AnyOp) -> None:
        operation = op.operation
        if self.classes.get(operation.name) is not type(self):
            hint = "; use its method 'of'" if operation.name in self.classes else ""
            raise TypeError(f"'{operation.name}' cannot be viewed as {type(self).__name__}{hint}")
        self._address, self._erased = address(operation), context_of(operation).erased
        if self._address in self._erased:
            raise erased_error(operation)
        View.__init__(self, operation)

    def _live(self) -> ir.Operation:
        if self._address in self._erased:
            raise erased_error(self.operation)
        return self.operation

    def __repr__(self) -> str:
        return f"<{self.name} at {position_of(self.location) or 'an unknown place'}>"

    @property
    def block(self) -> ir.Block:
        """The block that the op is in."""
        if (op := self._live()).parent is None:
            raise EditError(f"'{op.name}' is not in a block")
        return op.block

    @property
    def entry_block(self) -> ir.Block:
        """The first block of the first region."""
        op = self._live()
        if not len(op.regions) or (block := entry_block(op.regions[0])) is None:
            raise EditError(f"this '{op.name}' has no block")
        return block

    if not TYPE_CHECKING:
        result = property(lambda self: self._live().result)
        results = property(lambda self: self._live().results)
        operands = property(lambda self: self._live().operands)
        attributes = property(lambda self: self._live().attributes)
        regions = property(lambda self: self._live().regions)


if TYPE_CHECKING:
    Read = TypeVar("Read")
    Given = TypeVar("Given")

    class Settable(Generic[Read, Given]):
        """In the stubs, a field that may be assigned more than it is read as."""

        def __get__(self, op: object, owner: object) -> Read: ...
        def __set__(self, op: object, value: Given) -> None: ...


class OpField(NamedTuple):
    role: Role
    name: str
    """As the .td file has it."""
    arity: str
    """As for a `Group`. An attribute that may be left out has `?`."""


def class_name(op_name: str) -> str:
    """`MapInfo` for `omp.map.info`."""
    return "".join(word.capitalize() for word in re.split(r"[._]", op_name.partition(".")[2]))


def fields_of(spec: OpSpec) -> dict[str, OpField]:
    """By Python name. One that is a keyword, or that every op has, ends in `_`."""
    fields = {}
    for field in _listed_fields(spec):
        name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", field.name).lower()
        if name in ("result", "results") and field.role == "result":
            continue  # The bindings' own field is the same.
        if keyword.iskeyword(name) or hasattr(Op, name) or name in ("create", "builder"):
            name += "_"
        fields[name] = field
    return fields


def _listed_fields(spec: OpSpec) -> Iterator[OpField]:
    for group in spec.operands.values():
        yield OpField("operand", group.name, group.arity)
    for name, attribute in spec.attributes.items():
        is_needed = not attribute.optional and attribute.default is None
        yield OpField("attribute", name, "" if is_needed else "?")
    for group in spec.results.values():
        if not re.fullmatch(r"result\d", group.name):  # It has no name of its own.
            yield OpField("result", group.name, group.arity)
    for name in spec.regions:
        yield OpField("region", name, "")
    for name, arity in spec.successors.items():
        yield OpField("successor", name, arity)


def positional_parameters(fields: dict[str, OpField]) -> list[str]:
    """What `create` takes by position: the operands and successors, required ones first."""
    names = [name for name, field in fields.items() if field.role in ("operand", "successor")]
    return sorted(names, key=lambda name: fields[name].arity != "")


def _by_arity(items: Any, positions: range, arity: str) -> Any:
    if arity == "*":
        return [items[index] for index in positions]
    return items[positions[0]] if positions else None


def _group_positions(arities: list[str], count: int, index: int) -> range:
    """The positions of one group of results or successors."""
    spare = count - arities.count("")
    sizes = [spare // (len(arities) - arities.count("")) if arity else 1 for arity in arities]
    return range(sum(sizes[:index]), sum(sizes[: index + 1]))


def _operand_property(spec: OpSpec, field: OpField) -> property:
    name, arity, index = field.name, field.arity, list(spec.operands).index(field.name)

    def at_fixed_place(view: Op) -> Value:
        return view._live().operands[index]

    def in_group(view: Op) -> Any:
        op = view._live()
        return _by_arity(op.operands, operand_ranges(op)[name], arity)

    is_fixed = not any(group.arity for group in list(spec.operands.values())[: index + 1])
    getter = at_fixed_place if is_fixed else in_group
    return property(getter, lambda view, values: update_operands(view, {name: values}))


def _property(spec: OpSpec, field: OpField) -> property:
    name = field.name
    if field.role == "operand":
        return _operand_property(spec, field)
    if field.role == "attribute":
        return property(
            lambda view: own_attribute(view._live(), spec, name),
            lambda view, value: set_attribute(view, name, value),
        )
    if field.role == "region":
        position = list(spec.regions).index(name)
        return property(lambda view: view._live().regions[position])
    is_result = field.role == "result"
    groups = {g.name: g.arity for g in spec.results.values()} if is_result else spec.successors
    arities, index = list(groups.values()), list(groups).index(name)

    def in_group(view: Op) -> Any:
        items = view._live().results if is_result else view._live().successors
        return _by_arity(items, _group_positions(arities, len(items), index), field.arity)

    return property(in_group)


def _creator(spec: OpSpec, fields: dict[str, OpField]) -> Any:
    positional = positional_parameters(fields)
    parameters = {n: f for n, f in fields.items() if f.role not in ("result", "region")}
    required = [name for name, field in parameters.items() if field.arity == ""]
    branches = [name for name, field in parameters.items() if field.role == "successor"]

    def create(cls: type[Op], builder: Builder, *values: Any, **given: Any) -> Op:
        types = given.pop("result_types", ())
        if (only_type := given.pop("result_type", None)) is not None:
            types = [only_type]
        attributes = dict(given.pop("attributes", None) or {})
        if len(values) > len(positional) or not given.keys().isdisjoint(positional[: len(values)]):
            raise TypeError(f"'{spec.name}' takes by position: {', '.join(positional)}")
        given.update(zip(positional, values, strict=False))
        operands = {}
        for name, value in given.items():
            if (field := parameters.get(name)) is None:
                raise TypeError(f"'{spec.name}' has no '{name}'; it has: {', '.join(parameters)}")
            if field.role == "operand":
                operands[field.name] = value
            elif field.role == "attribute" and value is not None:
                attributes[field.name] = value
        for name in required:
            if given.get(name) is None:
                raise TypeError(f"'{spec.name}' needs '{name}'")
        successors: list[ir.Block] = []
        for name in branches:
            successors += given.get(name, ()) if parameters[name].arity else [given[name]]
        op = builder.create(
            spec.name, operands, results=types, attributes=attributes, successors=successors
        )
        return cls(op)

    return classmethod(create)


_classes: dict[str, Any] = {}
_lock = RLock()


def op_class(name: str) -> Any:
    """The class of an op such as `fir.store`, or of an interface such as `acc.DataEntry`."""
    if (known := _classes.get(name)) is not None:
        return known
    with _lock:  # Two threads must not each make their own.
        if name not in _classes:
            _classes[name] = _interface(name) if name in INTERFACES else _single(name)
        return _classes[name]


def base_of(name: str) -> str | None:
    """The smallest interface that holds an op or an interface."""
    members = {*INTERFACES.get(name, [name])}
    wider = [f for f, names in INTERFACES.items() if f != name and members <= {*names}]
    return wider[-1] if wider else None


def _subclass(name: str, title: str, namespace: dict[str, Any]) -> Any:
    base = op_class(interface) if (interface := base_of(name)) else Op
    module = f"flang_passes.dialects.{name.partition('.')[0]}"
    return type(base)(title, (base,), {"__slots__": (), "__module__": module, **namespace})  # type: ignore[misc]


def _single(name: str) -> Any:
    if (spec := any_op_spec(name)) is None:
        raise ValueError(f"there is no op '{name}'")
    fields = fields_of(spec)
    properties = {python: _property(spec, field) for python, field in fields.items()}
    cls = _subclass(
        name, class_name(name), {"spec": spec, "create": _creator(spec, fields), **properties}
    )
    cls.classes = {name: cls}
    return cls


class _Members(dict[str, Any]):
    """The classes of an interface. Each is made when an op of its name is first viewed."""

    def __init__(self, names: tuple[str, ...]) -> None:
        super().__init__({name: self._viewer(name) for name in names})

    def _viewer(self, name: str) -> Callable[[ir.Operation], Any]:
        def view(op: ir.Operation) -> Any:
            self[name] = op_class(name)
            return self[name](op)

        return view


def _interface(name: str) -> Any:
    return _subclass(name, name.partition(".")[2], {"classes": _Members(INTERFACES[name])})


def typed(op: AnyOp) -> Op:
    """Any op as its own class, for `match` and `isinstance`."""
    view: Op = op_class(op.operation.name)(op)
    return view


def annotated_classes(function: Callable[..., Any], position: int) -> tuple[type[Op], ...]:
    """The typed ops that a function's parameter at this position is annotated with, if any."""
    function = unwrap(function)
    parameters = function.__code__.co_varnames[: function.__code__.co_argcount]
    annotation = function.__annotations__.get(parameters[position]) if len(parameters) > 1 else None
    if isinstance(annotation, str):  # Under `from __future__ import annotations`.
        try:
            annotation = eval(annotation, function.__globals__)
        except NameError as error:  # The name is imported only under `TYPE_CHECKING`.
            if error.name in (*DIALECTS, *UPSTREAM_DIALECTS):
                raise
    classes = get_args(annotation) or (annotation,)
    are_ops = all(
        isinstance(cls, type) and issubclass(cls, Op) and cls is not Op for cls in classes
    )
    return classes if are_ops else ()


@cache
def class_names(dialect: str) -> dict[str, str]:
    """The op or the interface behind the name of each class of a dialect."""
    ops = {class_name(name): name for name in table(dialect)["ops"]}
    return ops | {f.partition(".")[2]: f for f in INTERFACES if f.startswith(f"{dialect}.")}


def classes_on_demand(dialect: str, namespace: dict[str, Any]) -> tuple[Any, Any]:
    """The `__getattr__` and the `__dir__` of a dialect's module."""

    def get(name: str) -> Any:
        if not name[0].isupper() or name not in class_names(dialect):
            raise AttributeError(f"'{dialect}' has no '{name}'", name=name)
        namespace[name] = op_class(class_names(dialect)[name])
        return namespace[name]

    return get, lambda: sorted({*namespace, *class_names(dialect)})
