"""Which op names exist, and searches by name that warn of one that does not."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from mlir import ir

from flang_passes.dialects.ods.spec import DIALECTS, any_op_spec, table
from flang_passes.ir import traversal
from flang_passes.ir.known_dialects import UPSTREAM_DIALECTS

Search = TypeVar("Search", bound=Callable[..., Any])


def misspelling(name: str, context: ir.Context) -> str | None:
    """What to say if no op can have this name."""
    if any_op_spec(name) is not None:
        return None
    from difflib import get_close_matches

    dialects = {*DIALECTS, *UPSTREAM_DIALECTS} - {"dlti"}
    if (dialect := name.partition(".")[0]) in dialects:
        dialects = {dialect}
    elif "." in name and getattr(context, "allows_unknown_dialects", True):
        return None
    names = [op for dialect in dialects for op in table(dialect)["ops"]]
    close = get_close_matches(name, names, 1)
    return f"there is no op '{name}'" + (f"; did you mean '{close[0]}'?" if close else "")


def _warning_of_misspelt_names(search: Search) -> Search:
    @wraps(search)
    def checked(where: Any, *kinds: Any, **options: Any) -> Any:
        found = search(where, *kinds, **options)
        for kind in kinds:
            if isinstance(kind, str) and any_op_spec(kind) is None:
                owner = traversal.owner_of(where) if isinstance(where, ir.Block) else where
                if problem := misspelling(kind, getattr(owner, "operation", owner).context):
                    warnings.warn(problem, stacklevel=2)
        return found

    return cast(Search, checked)


find = _warning_of_misspelt_names(traversal.find)
ops_in = _warning_of_misspelt_names(traversal.ops_in)
users = _warning_of_misspelt_names(traversal.users)
defining_op = _warning_of_misspelt_names(traversal.defining_op)
enclosing = _warning_of_misspelt_names(traversal.enclosing)
