"""The work that `--mlir-print-ir-after-all` and `--verify-roundtrip` do."""

from collections import Counter
from dataclasses import dataclass

import pytest

from flang_passes import Error, Pass, erase, find, parse, set_attribute
from flang_passes.ir import symbols
from flang_passes.pass_manager.manager import PassManager
from flang_passes.pass_manager.pipeline import MODULE, NestedPassManager
from flang_passes.syntax import module as printing
from flang_passes.syntax.printer import PrintOptions
from flang_passes.tools.opt import flags, roundtrip
from flang_passes.tools.opt.debugging.dumps import Dumper
from flang_passes.verifier import run as verifier


@dataclass(frozen=True)
class Mark(Pass):
    name, anchor = "mark", "func.func"

    def run(self, op, report):
        set_attribute(op, "marked", 1)


def dump(text, action):
    module, dumps = parse(text), []
    dumper = Dumper(
        flags.parse(["--mlir-print-ir-after-all"]), module, PrintOptions(), dumps.append
    )
    manager = PassManager(module, lambda diagnostic: None, instrumentations=[dumper])
    manager.run(NestedPassManager(MODULE, [NestedPassManager("func.func", [action])]))
    return dumps


def test_the_work_of_dumps_is_linear(monkeypatch):
    work = Counter()

    def counting(owner, name, size):
        real = getattr(owner, name)

        def counted(*arguments, **options):
            result = real(*arguments, **options)
            work[name] += size(result, *arguments)
            return result

        monkeypatch.setattr(owner, name, counted)

    counting(verifier, "walk", lambda ops, root: len(ops))
    counting(symbols, "ops_in", lambda ops, block: len(ops))
    # To print an op in any other scope, MLIR names all values of the module.
    counting(printing, "print_lines", lambda lines, op, options: 0 if options.local_scope else 1)
    counting(verifier, "verify_natively", lambda result, module: 1)

    def measure(count):
        function = "func.func @f{}() {{\n %0 = fir.address_of(@g) : !fir.ref<i32>\n return\n}}\n"
        text = "fir.global @g : i32\n" + "".join(map(function.format, range(count)))
        work.clear()
        assert len(dump(text, Mark())) == count
        return dict(work)

    small, large = measure(10), measure(100)
    assert (large["print_lines"], large["verify_natively"]) == (0, small["verify_natively"])
    assert 5 * small["walk"] < large["walk"] <= 10 * small["walk"]
    assert large.get("ops_in", 0) <= 10 * small.get("ops_in", 0)


def test_a_fault_outside_the_op_is_found_after_the_nest():
    class EraseCallee(Pass):
        name, anchor = "erase-callee", "func.func"

        def run(self, op, report):
            if not find(op, "func.call"):
                erase(op)

    text = "func.func @f() {\n call @g() : () -> ()\n return\n}\nfunc.func private @g()"
    with pytest.raises(Error, match=r"pass 'erase-callee' left invalid IR: 'func\.call' op"):
        dump(text, EraseCallee())


@pytest.mark.parametrize(
    "edit, message",
    [
        (lambda text: text.replace("i32", "i64"), "differs after a round trip in generic form"),
        (lambda text: text.replace("func.func p", "?"), "failed to parse the custom form back"),
    ],
)
def test_a_round_trip_notices_a_faulty_reader(monkeypatch, edit, message):
    module, read = parse("func.func private @f(i32)"), roundtrip.read
    roundtrip.verify(module, PrintOptions())
    monkeypatch.setattr(roundtrip, "read", lambda text, *a, **k: read(edit(text), *a, **k))
    with pytest.raises(Error, match=message):
        roundtrip.verify(module, PrintOptions())
