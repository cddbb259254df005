"""The public names of `flang_passes`. docs/api.md has more examples, which are run too."""

import ast
import gc
import re
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest
from mlir import ir

import flang_passes
from flang_passes import Error, Pass, Position, find, func, parse, parse_file, run, to_text
from flang_passes.tools.opt.settings import BY_NAME

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples/workspace.fir"


@pytest.mark.parametrize("package", [flang_passes, flang_passes.fortran], ids=["top", "fortran"])
def test_each_public_name_exists_and_is_documented(package):
    stub = ast.parse(Path(package.__file__ + "i").read_text())
    assert package.__all__ == sorted(alias.asname for line in stub.body for alias in line.names)
    assert all(hasattr(package, name) for name in package.__all__)
    pages = [ROOT / f"docs/{page}.md" for page in ("api", "ir", "fortran", "patterns")]
    documented = set(re.findall(r"`@?(\w+)", "".join(page.read_text() for page in pages)))
    assert set(package.__all__) - documented == set()


def imports_in(*folders):
    for folder in folders:
        for path in (ROOT / "flang_passes" / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text())):
                if isinstance(node, ast.ImportFrom):
                    package = ".".join(path.parent.relative_to(ROOT).parts)
                    module = resolve_name("." * node.level + (node.module or ""), package)
                    yield from ((path.name, module, alias.name) for alias in node.names)


def test_the_built_in_passes_import_only_what_a_plugin_can():
    models = "backends", "cuda", "openacc", "openmp"
    inner = [each for each in imports_in(*models) if each[1].startswith("flang_passes.")]
    assert [each for each in inner if each[1].split(".")[1] not in (*models, "exports")] == []


def test_no_pass_reaches_text_through_the_public_names():
    found = imports_in("backends", "cuda", "openacc", "openmp")
    assert [each for each in found if each[2] in ("parse", "parse_file", "to_text")] == []


def test_the_layers_below_the_passes_do_not_import_the_public_names():
    """`lint-imports` cannot see through them, so they could hide a circle."""
    found = imports_in("analysis", "dialects", "fortran", "ir", "rewrite", "syntax", "verifier")
    public = {("flang_passes", name) for name in flang_passes.__all__}
    assert [each for each in found if each[1:] in public] == []


def test_the_annotation_of_run_gives_the_anchor_and_a_typed_op():
    seen = []

    class Annotated(Pass):
        name = "annotated"

        def run(self, function: "func.Func", report):
            seen.append(function.sym_name)

    class Named(Pass):
        name = "named"
        anchor = "func.func"

        def run(self, function: ir.Operation, report):
            seen.append(type(function))

    run(parse("func.func private @f()"), Annotated(), Named())
    assert seen == ["f", ir.Operation]


@pytest.mark.parametrize("kind", [func.Func, func.AnyFunction])
def test_an_anchor_that_contradicts_the_annotation_is_refused(kind):
    with pytest.raises(TypeError, match=r"takes func\.func.*but its anchor is gpu\.module"):

        class Confused(Pass):
            anchor = "gpu.module"

            def run(self, function: kind, report): ...


def test_each_flag_is_documented():
    def flags(page):
        return set(re.findall(r"`--?([\w-]+)", (ROOT / page).read_text()))

    assert set(BY_NAME) <= flags("docs/cli.md")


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
