"""A plugin that calls the runtime: fir-opt-py --load-pass-plugin=watch_reals.py --watch-reals"""

from flang_passes import (
    Builder,
    Pass,
    Report,
    Value,
    enclosing,
    find,
    fir,
    fortran,
    func,
    induction_variables,
    math,
    type_of,
    types,
)

STANDARD_OUTPUT = 6


class WatchReals(Pass):
    """Print the iteration in which a loop stores a NaN to a variable."""

    name = "watch-reals"

    def run(self, function: func.Func, report: Report) -> None:
        for store in find(function, fir.Store):
            loop, variable = enclosing(store, fir.DoLoop), fir.variable_name(store.memref)
            if loop and variable and isinstance(type_of(store.value), types.Float):
                builder = Builder.before(store)
                is_nan = math.Isnan.create(builder, store.value).result
                then = Builder.at_start(fir.if_then(builder, is_nan).entry_block)
                (index,) = induction_variables(loop)
                print_line(then, f"{variable} is NaN at index", index)


def print_line(builder: Builder, text: str, number: Value) -> None:
    """What Flang makes of `print *, text, number`."""
    statement = fortran.call_runtime(builder, "ioBeginExternalListOutput", STANDARD_OUTPUT).result
    string = fortran.string_literal(builder, text)
    fortran.call_runtime(builder, "ioOutputAscii", statement, string, len(text))
    fortran.call_runtime(builder, "ioOutputInteger64", statement, number)
    fortran.call_runtime(builder, "ioEndIoStatement", statement)
