"""`acc-fir-map-info-prep` on what Flang prints for whole programs."""

import subprocess
from pathlib import Path

import pytest
from mlir import ir

import flang_passes
from flang_passes import defining_op, enclosing, find, openacc, operands, type_of, types
from flang_passes.dialects.arith import constant_value

INPUTS = Path(__file__).parent / "Inputs"
PROGRAMS = ["acc_jacobi", "acc_resident", "acc_spectra", "maps_derived"]
FOLDED = [
    f"acc.{name}"
    for name in "attach copyin copyout create declare_device_resident declare_link delete detach"
    " deviceptr getdeviceptr nocreate present update_device update_host".split()
]


def prepared(program, form, folder):
    """The result, printed and read back, and how many entry ops the functions had."""
    command = ["flang", "-fc1", "-fopenacc", form, INPUTS / f"{program}.f90", "-o", "-"]
    done = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
    module = flang_passes.parse(done.stdout)
    entries = sum(len(op.results) for op in clauses_in_functions(module))
    flang_passes.run(module, "acc-fir-map-info-prep")
    return flang_passes.parse(flang_passes.to_text(module)), entries


def clauses_in_functions(module):
    return [op for op in find(module.operation, *FOLDED) if enclosing(op, "func.func") is not None]


def mapped_type(op):
    return type_of(ir.TypeAttr(op.attributes["varType"]).value)


@pytest.mark.parametrize("form", ["-emit-fir", "-emit-hlfir"])
@pytest.mark.parametrize("program", PROGRAMS)
def test_each_clause_becomes_a_map_and_each_derived_type_has_a_size(program, form, tmp_path):
    module, entries = prepared(program, form, tmp_path)
    maps = find(module.operation, "acc.map_info")
    assert len(maps) == entries > 0
    assert not clauses_in_functions(module)

    derived = [op for op in maps if isinstance(types.scalar(mapped_type(op)), types.Record)]
    assert bool(derived) == (program in ("acc_resident", "maps_derived"))
    for op in derived:
        size = openacc.map_size(op)
        if operands(op, "bounds"):
            assert openacc.map_element_size(op) > 0
        else:
            assert defining_op(size, "fir.load", "arith.muli") or constant_value(size) > 0


def test_flags_of_a_program(tmp_path):
    module, _ = prepared("maps_derived", "-emit-fir", tmp_path)
    found = [
        (flang_passes.string_attribute(op, "name"), str(openacc.map_flags(op)))
        for op in find(module.operation, "acc.map_info")
    ]
    assert {
        ("history", "to,from"),
        ("rest", "present"),
        ("first", "init_zero"),
        ("first", "from,delete"),
        ("all(2:3)", "from,if_present"),
        ("shared", "to,from,ptr_and_obj"),
        ("shared", "from,ptr_and_obj"),
    } <= set(found)
