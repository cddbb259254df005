"""The syntax tests' inputs, and the tables, against the installed LLVM."""

import filecmp
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from flang_passes.syntax.printer import PrintOptions, print_lines
from flang_passes.syntax.reader import read

ROOT = Path(__file__).parent.parent.parent
INPUTS = sorted([*ROOT.glob("test/syntax/ops/*.mlir"), *ROOT.glob("test/syntax/Inputs/*.mlir")])
PROGRAMS = sorted(ROOT.glob("test/flang/Inputs/*.f90"))
FORMS = {
    "custom": ([], PrintOptions()),
    "generic": (["--mlir-print-op-generic"], PrintOptions(generic=True)),
    "locations": (["--mlir-print-debuginfo"], PrintOptions(debug_info=True)),
    "local scope": (
        ["--mlir-print-debuginfo", "--mlir-print-local-scope"],
        PrintOptions(debug_info=True, local_scope=True),
    ),
}


def fir_opt(path, flags):
    done = subprocess.run(["fir-opt", path, *flags], check=True, capture_output=True, text=True)
    return done.stdout.rstrip("\n") + "\n"


def without_wide_reals(text):
    """The lines of a text, less the digits that fir-opt rounds to a double and we do not."""
    return re.sub(r"(?m)(?<=arith.constant )\S+(?= : f(80|128)$)", "", text).split("\n")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "path", [p for p in INPUTS if b"NO-REFERENCE" not in p.read_bytes()], ids=lambda p: p.name
)
def test_prints_as_fir_opt_does(path, form):
    flags, options = FORMS[form]
    module = read(path.read_text(encoding="utf-8"), str(path))
    assert "".join(print_lines(module.operation, options)) == fir_opt(path, flags)


@pytest.mark.parametrize("emit", ["-emit-hlfir", "-emit-fir"])
@pytest.mark.parametrize("source", PROGRAMS, ids=lambda p: p.name)
def test_prints_flangs_output_as_fir_opt_does(source, emit, tmp_path):
    path = tmp_path / "program.mlir"
    flags = ["-fopenacc", "-fopenmp", "-fopenmp-version=52"]
    subprocess.run(["flang", "-fc1", emit, *flags, source, "-o", path], check=True, cwd=tmp_path)
    text = path.read_text(encoding="utf-8")
    # fir-opt cannot read that program's lists of devices, so Flang's own print is the reference.
    want = text if source.stem == "acc_constructs" else fir_opt(path, [])
    for cache_lines in True, False:
        module = read(text, str(path), cache_lines=cache_lines)
        lines = print_lines(module.operation, cache_lines=cache_lines)
        assert without_wide_reals("".join(lines)) == without_wide_reals(want)


def test_tables_are_those_of_the_installed_llvm(tmp_path):
    prefix = Path(shutil.which("fir-opt")).resolve().parent.parent
    if not (prefix / "include/flang/Optimizer").exists() or not (prefix / "include/mlir").exists():
        pytest.skip("the .td files are not installed")
    script = ROOT / "tools/generate_tables.py"
    subprocess.run([sys.executable, script, prefix, "--output", tmp_path], check=True)
    compared = filecmp.dircmp(tmp_path, ROOT / "flang_passes/dialects/ods/tables")
    assert (compared.diff_files, compared.left_only, compared.right_only) == ([], [], [])
