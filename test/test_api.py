"""The public names of `flang_passes`. docs/api.md has more examples, which are run too."""

import gc
import re
import subprocess
import sys
from pathlib import Path

import pytest
from mlir import ir

import flang_passes
from flang_passes import Error, Pass, Position, find, parse, parse_file, run, to_text
from flang_passes.pass_manager.registry import built_in_modules
from flang_passes.tools.opt.settings import BY_NAME

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples/workspace.fir"


def test_each_public_name_exists_and_is_documented():
    pages = [path for path in ROOT.glob("docs/*.md") if path.stem in ("api", "ir", "patterns")]
    documented = set(re.findall(r"`@?(\w+)", "".join(path.read_text() for path in pages)))
    assert set(flang_passes.__all__) <= documented
    assert all(getattr(flang_passes, name) for name in flang_passes.__all__)


def test_each_flag_and_pass_is_documented():
    def flags(page):
        return set(re.findall(r"`--?([\w-]+)", (ROOT / page).read_text()))

    assert set(BY_NAME) <= flags("docs/cli.md")
    pages = "".join(page.read_text() for page in (ROOT / "docs").glob("passes/*.md"))
    assert built_in_modules().keys() <= set(re.findall(r"[\w-]+", pages))


def test_importing_the_package_does_not_load_the_bindings():
    code = "import flang_passes, sys; assert 'mlir' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    "pipeline",
    ["cuf-alloc-delay", "func.func(cuf-alloc-delay)", "builtin.module(any(cuf-alloc-delay))"],
)
def test_a_pipeline_may_leave_out_anchors(pipeline):
    module = parse_file(EXAMPLE)
    assert run(module, pipeline) == []
    text = to_text(module)
    assert text.index("@_QPselect_gpu") < text.index("cuf.alloc ")


def test_modules_do_not_share_types():
    texts = [f"func.func private @f(!fir.type<t{{x:{field}}}>)" for field in ("i32", "f64")]
    modules = [parse(text) for text in texts]
    assert ["x:f64" in to_text(module) for module in modules] == [False, True]


def test_a_module_that_is_dropped_is_freed():
    def use():
        module = parse_file(EXAMPLE)
        run(module, "cuf-alloc-delay")
        to_text(module)

    def live_contexts():
        gc.collect()
        return ir.Context._get_live_count()

    before = live_contexts()
    for _ in range(5):
        use()
    assert live_contexts() == before


def test_errors_are_exceptions_with_a_position(tmp_path):
    with pytest.raises(Error) as caught:
        parse("\n  fir.nope", "a.fir")
    assert caught.value.diagnostic.position == Position("a.fir", 2, 3)
    with pytest.raises(Error, match="No such file"):
        parse_file(tmp_path / "none")


class Fails(Pass):
    name = "fails"

    def run(self, op, report):
        for call in find(op, "fir.call"):
            report.error(call, "no calls")


class Raises(Pass):
    name = "raises"

    def run(self, op, report):
        raise KeyError("mine")


def test_a_failing_pass_raises():
    with pytest.raises(Error, match=r"workspace.fir:\d+:5: error: no calls"):
        run(parse_file(EXAMPLE), Fails())
    with pytest.raises(Error, match="pass 'raises' raised KeyError") as caught:
        run(parse(""), Raises())
    assert isinstance(caught.value.__cause__, KeyError)


def test_a_class_is_not_taken_for_a_pass():
    with pytest.raises(TypeError, match="an instance of Pass"):
        run(parse(""), Fails)


def test_what_is_imported_while_mlir_loads_does_not_wait_for_it():
    code = (
        "import sys; from flang_passes.tools.opt import startup; startup.load_mlir()\n"
        "loaded = {'mlir.ir', 'flang_passes.tools.opt.flags'} & {*sys.modules}\n"
        "import mlir.ir; print(*loaded)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout == "flang_passes.tools.opt.flags\n"
