"""Replacing a construct by its body."""

import pytest

from flang_passes import find, inline_body, omp, parse, scf, verify, walk

BRANCHING = """
func.func @f() {
  omp.single {
    cf.br ^next
  ^next:
    omp.terminator
  }
  return
}"""


def names(module):
    verify(module)
    return " ".join(op.name for op in walk(module)[2:])


def test_what_the_body_yields_stands_for_the_results():
    module = parse("""
    func.func @f(%x: i32) -> i32 {
      %r = scf.execute_region -> i32 {
        %sum = arith.addi %x, %x : i32
        scf.yield %sum : i32
      }
      return %r : i32
    }""")
    inline_body(*find(module, scf.ExecuteRegion))
    assert names(module) == "arith.addi func.return"


@pytest.mark.parametrize(
    ("branches", "expected"),
    [
        (False, "scf.execute_region cf.br scf.yield func.return"),
        (True, "cf.br cf.br cf.br func.return"),
    ],
)
def test_several_blocks(branches, expected):
    module = parse(BRANCHING)
    inline_body(*find(module, omp.Single), branches=branches)
    assert names(module) == expected
