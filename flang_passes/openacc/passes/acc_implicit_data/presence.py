"""The data clauses that make a variable present at a compute construct."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cache, cached_property

from mlir import ir

from flang_passes import Value, acc, defining_op, find_with_attribute, fir, memory
from flang_passes.openacc.utils.data_regions import DataRegions

from .variables import declaration_of, storage_of_member

_MAKE_PRESENT = ("acc.copyin", "acc.create", "acc.present", "acc.nocreate", "acc.deviceptr")


class Declarations:
    """The `declare` directives of functions, and what else all constructs can share."""

    def __init__(self, module: ir.Operation) -> None:
        self._module = module
        self.regions = DataRegions()
        self.keys_of = cache(memory.alias_keys)

    @cached_property
    def declared_names(self) -> set[str]:
        """The unique names of the variables in any procedure's `declare` directives."""
        marked = map(fir.AnyDeclare.of, find_with_attribute(self._module, "acc.declare"))
        return {declare.uniq_name for declare in marked if declare is not None}


class VisibleClauses:
    """The data clauses that a construct sees: its own, those around it, and those of `declare`."""

    def __init__(self, construct: acc.ComputeConstruct, declarations: Declarations) -> None:
        self._declarations, self._keys_of = declarations, declarations.keys_of
        self.clauses: list[acc.DataEntry] = []
        self._first_with_key: dict[Hashable, int] = {}
        values = construct.data_clause_operands + declarations.regions.operands_around(construct)
        for clause in filter(None, (defining_op(value, acc.DataEntry) for value in values)):
            self.add(clause)

    def add(self, clause: acc.DataEntry) -> None:
        if clause.name in _MAKE_PRESENT:
            for key in self._keys_of(clause.var):
                self._first_with_key.setdefault(key, len(self.clauses))
            self.clauses.append(clause)

    def clause_of(self, variable: Value) -> acc.DataEntry | None:
        """The first clause on the same memory, or on the common block that holds the variable."""
        keys = self._keys_of(variable)
        if (storage := storage_of_member(variable)) is not None:
            keys = keys + self._keys_of(storage)
        known = self._first_with_key
        positions = [known[key] for key in keys if key in known]
        return self.clauses[min(positions)] if positions else None

    def is_declared(self, variable: Value) -> bool:
        """Whether a `declare` of this procedure, or of its host procedure, names the variable."""
        declare = declaration_of(variable)
        if declare is None or "acc.declare" in declare.attributes:
            return declare is not None
        is_from_host = "host_assoc" in (declare.fortran_attrs or ())
        return is_from_host and declare.uniq_name in self._declarations.declared_names
