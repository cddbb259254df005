"""Flang's OpenACC output goes all the way to compute regions."""

import subprocess
from pathlib import Path

import pytest

import flang_passes
from flang_passes import set_attribute, set_operands
from flang_passes.dialects.ods import ops
from flang_passes.ir.traversal import find, users

PROGRAMS = sorted((Path(__file__).parent / "Inputs").glob("acc_*.f90"))
PIPELINE = "fir-acc-recipe-bufferization,acc-recipe-materialization,acc-compute-lowering"
CONSTRUCTS = ("acc.parallel", "acc.serial", "acc.kernels")
CLAUSES = ("acc.private", "acc.firstprivate", "acc.reduction")
RECIPES = tuple(f"{clause}.recipe" for clause in CLAUSES)


@pytest.mark.parametrize("level", ["fir", "hlfir"])
@pytest.mark.parametrize("source", PROGRAMS, ids=lambda path: path.stem)
def test_nothing_is_left_and_each_reduction_is_whole(source, level, tmp_path):
    command = ["flang", "-fc1", "-fopenacc", f"-emit-{level}", source, "-o", "input.mlir"]
    subprocess.run(command, cwd=tmp_path, check=True)
    module = flang_passes.parse_file(tmp_path / "input.mlir")
    flang_passes.run(module, "acc-if-clause-lowering")
    for construct in find(module.operation, *CONSTRUCTS):
        set_attribute(construct, "selfAttr", None)
        set_operands(construct, {"ifCond": None, "selfCond": None})
    constructs = len(find(module.operation, *CONSTRUCTS))
    holders = find(module.operation, *CONSTRUCTS, "acc.loop")
    reductions = sum(len(ops.operands(op, "reductionOperands")) for op in holders)
    assert constructs

    flang_passes.run(module, PIPELINE)
    result = flang_passes.parse(flang_passes.to_text(module))

    assert not find(result.operation, *CONSTRUCTS, "acc.loop", *CLAUSES, *RECIPES)
    assert len(find(result.operation, "acc.kernel_environment")) == constructs
    assert len(find(result.operation, "acc.compute_region")) == constructs
    inits = find(result.operation, "acc.reduction_init")
    assert len(inits) == len(find(result.operation, "acc.reduction_combine_region")) == reductions
    for init in inits:
        (combine,) = (
            op
            for op in users(init.result)
            if op.name == "acc.reduction_combine_region"
            and ops.operand(op, "srcVar") == init.result
        )
        assert ops.operand(combine, "destVar") == ops.operand(init, "var")
