"""The comparison with serial builds notices each way to fail, and blames the right case."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "tools"))

from acc_programs.checking import Checker, Verdict
from acc_programs.writer import Case


def case(kind, only_with_openacc=""):
    text = f"""module {kind}_0
  use support
contains
  subroutine run()
    integer :: a(100), i
    a = 1
#ifdef _OPENACC
{only_with_openacc}
#endif
    call show('a', a(1))
  end subroutine
end module
"""
    return Case(kind, 0, text, "")


def verdicts(cases, build, folder):
    checker = Checker(shutil.which("flang-py"), folder, [build], [2])
    return {name: failure.verdict for name, failure in checker.check(cases).items()}


def test_each_failure_is_blamed_on_its_case(tmp_path):
    cases = [case("dies", "error stop"), case("typo", "a = ("), case("off", "a = 2"), case("fine")]
    assert verdicts(cases, "O0", tmp_path) == {
        "dies_0": Verdict.DIED,
        "typo_0": Verdict.REFUSED,
        "off_0": Verdict.WRONG,
    }


def has_thread_sanitizer():
    if not shutil.which("gcc"):
        return False
    library = subprocess.check_output(["gcc", "-print-file-name=libtsan.so"], text=True)
    return Path(library.strip()).is_absolute()


@pytest.mark.skipif(not has_thread_sanitizer(), reason="needs GCC's ThreadSanitizer library")
def test_a_race_that_changes_no_result(tmp_path):
    loop = "!$acc parallel loop gang\ndo i = 1, 100\na({}) = 1\nend do"
    cases = [case("racy", loop.format("1 + mod(i, 2)")), case("fine", loop.format("i"))]
    assert verdicts(cases, "tsan", tmp_path) == {"racy_0": Verdict.RACE}
