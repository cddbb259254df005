"""Without the workaround for it, a statement that Flang drops is an error."""

import subprocess
import sys

WITHOUT_WORKAROUND = """
from flang_passes.tools.flang import cli
from flang_passes.tools.flang.front_end.workarounds import collapse
collapse.collapse_only_tight_nests = lambda source: None
cli.main()
"""
NEST = """\
integer :: a(4, 3), b(3)
!$acc parallel loop collapse(2)
do j = 1, 3
  do i = 1, 4
    a(i, j) = 1
    {inner}
  end do
  {outer}
end do
end
"""


def build(folder, **statements):
    (folder / "nest.f90").write_text(NEST.format(**statements))
    command = [sys.executable, "-c", WITHOUT_WORKAROUND, "-fopenacc", "-c", "nest.f90"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_dropped_statement(tmp_path):
    done = build(tmp_path, inner="", outer="b(j) = j")
    assert done.returncode == 1
    assert "nest.f90:8:1: error: Flang 22 drops this statement" in done.stderr


def test_an_unreachable_statement(tmp_path):
    assert build(tmp_path, inner="cycle\n    b(j) = j", outer="").returncode == 0
