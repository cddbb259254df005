"""The sizes of FIR types, against what Flang's code generator and its front end make of them."""

import re
import subprocess
from pathlib import Path

import pytest
from mlir import ir

import flang_passes
from flang_passes import find, openacc, symbol_name, type_of, types
from flang_passes.fortran import type_descriptor_names

SOURCE = Path(__file__).parent / "Inputs" / "layout_kinds.f90"
TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"]


def flang(action, target, folder):
    command = ["flang", "-fc1", "-cpp", "-triple", target, action, SOURCE, "-o", "-"]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def variables(module):
    """The type of each variable of the source, by its symbol."""
    return {
        symbol_name(op): type_of(ir.TypeAttr(op.attributes["type"]).value)
        for op in find(module.operation, "fir.global")
        if re.fullmatch("_QMlayoutE[a-z]", symbol_name(op))
    }


@pytest.mark.parametrize("target", TARGETS)
def test_variables_are_as_large_as_in_the_assembly(target, tmp_path):
    module = flang_passes.parse(flang("-emit-fir", target, tmp_path))
    layout = openacc.data_layout(module.operation, allow_default=False)
    ours = {name: layout.size_of(type).bytes for name, type in variables(module).items()}
    sizes = re.findall(r"\.size\s+(_QMlayoutE[a-z]), (\d+)", flang("-S", target, tmp_path))
    assert len(ours) >= 11
    assert ours == {name: int(size) for name, size in sizes}


@pytest.mark.parametrize("target", TARGETS)
def test_records_are_as_large_as_their_type_descriptors_say(target, tmp_path):
    module = flang_passes.parse(flang("-emit-fir", target, tmp_path))
    layout = openacc.data_layout(module.operation, allow_default=False)
    llvm = flang("-emit-llvm", target, tmp_path)
    # `sizeinbytes` is the first field that is a bare integer.
    stated = dict(re.findall(r"^@(\w+) = .*?\}, i64 (\d+), \{", llvm, re.MULTILINE))
    elements = {types.scalar(type) for type in variables(module).values()}
    records = [type for type in elements if isinstance(type, types.Record)]
    assert len(records) == 7
    for record in records:
        assert layout.size_of(record).bytes == int(
            stated[type_descriptor_names(record.symbol)[-1]]
        ), record
