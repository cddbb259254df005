"""`--print-checks`. Its tests are run by lit, with each FileCheck that is installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from command import PLUGIN, TOOL, run

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

SCRIPTS = Path(sys.executable).parent
LLVM_FILECHECK = shutil.which("FileCheck-22") or shutil.which(
    "FileCheck", path="/usr/lib/llvm-22/bin"
)
FILECHECKS = [str(SCRIPTS / "filecheck"), *filter(None, [LLVM_FILECHECK])]

ODD = r"""// A comment stays.
func.func @"[[a]] {{b}} %c"(%CHECK: i1, %n: index) -> index
    attributes {s = "CHECK-NOT: RUN: x COM: END. // \2D----", l = [[[1]], [2]], d = {e = {}}} {
  %slot = fir.alloca i32 // CHECK: old
  %r:2 = fir.if %CHECK -> (index, index) {
    %0 = arith.addi %n, %n : index
    fir.result %0, %n : index, index
  } else {
    %0 = arith.muli %n, %n : index
    fir.result %n, %0 : index, index
  }
  cf.br ^next(%r#1 : index)
^next(%x: index):
  return %x : index
}
"""
ALLOCA = "func.func @f() {\n  %0 = fir.alloca i32\n  return\n}\n"


def passes_under_lit(test, filecheck):
    Path("lit.cfg").write_text(
        "import lit.formats\n"
        "config.name, config.suffixes = 'checks', ['.mlir']\n"
        "config.test_format = lit.formats.ShTest()\n"
        f"config.substitutions += [('FileCheck', {filecheck!r}), ('fir-opt-py', {TOOL!r})]\n"
    )
    return subprocess.run([SCRIPTS / "lit", "-v", test]).returncode == 0


def filechecks_accept(text, test):
    return [
        subprocess.run([filecheck, test], input=text, text=True).returncode == 0
        for filecheck in FILECHECKS
    ]


def plugin(body):
    Path("my plugin.py").write_text(
        "from flang_passes import *\n"
        "class Test(Pass):\n"
        "    name, anchor = 'test', 'func.func'\n"
        f"    def run(self, op, report): {body}\n"
    )
    return "--load-pass-plugin=my plugin.py", "--test"


@pytest.mark.parametrize(
    "flags",
    [
        ["--erase-allocas"],
        ["--mark", "--mlir-print-op-generic", "--split-input-file"],
        ["-p", "builtin.module(func.func(mark))", "--mlir-print-debuginfo"],
    ],
)
def test_the_test_passes_and_needs_its_passes(flags):
    text = ODD + ("// -----\n" + ALLOCA if "--split-input-file" in flags else "")
    test = run(PLUGIN, *flags, "--print-checks", text=text).stdout
    Path("test.mlir").write_text(test)
    assert "// A comment stays.\n" in test
    assert "old" not in test
    assert "%[[ADDI_0:" in test
    assert all(passes_under_lit("test.mlir", filecheck) for filecheck in FILECHECKS)
    form = [flag for flag in flags if flag.startswith(("--mlir", "--split"))]
    assert not any(filechecks_accept(run("test.mlir", *form).stdout, "test.mlir"))
    assert run("test.mlir", PLUGIN, *flags, "--print-checks").stdout == test


@pytest.mark.parametrize(
    "text, body",
    [
        ("func.func private @f() attributes {a}", "set_attribute(op, 'a', None)"),
        ("func.func private @f() attributes {a}", "erase(op)"),
        (
            "func.func @f(%a: i1, %b: i1) -> i1 { return %a : i1 }",
            "replace_uses(*op.regions[0].blocks[0].arguments)",
        ),
    ],
)
def test_a_slight_change_is_told_from_none(text, body):
    os.mkdir("folder")
    run(*plugin(body), "--print-checks", "-o", "folder/test.mlir", text=text)
    assert "%S/'../my plugin.py'" in Path("folder/test.mlir").read_text()
    assert all(passes_under_lit("folder/test.mlir", filecheck) for filecheck in FILECHECKS)
    assert not any(filechecks_accept(run("folder/test.mlir").stdout, "folder/test.mlir"))


def test_what_depends_on_the_path_is_left_open():
    flags = plugin("set_attribute(op, 'file', op.location.filename)")
    run(*flags, "--print-checks", "-o", "test.mlir", text=ALLOCA)
    assert "{file = {{.+}}} {" in Path("test.mlir").read_text()
    assert all(passes_under_lit("test.mlir", filecheck) for filecheck in FILECHECKS)


def test_run_lines_of_other_prefixes_stay():
    other = "// RUN: true | FileCheck %s --check-prefix=OTHER\n// OTHER: stays\n"
    text = f"// RUN: old \\\n// RUN:   | FileCheck %s\n{other}// CHECK-LABEL: old\n{ALLOCA}"
    test = run(PLUGIN, "--tidy=mark=false", "--print-checks", text=text).stdout
    assert f"--tidy=mark=false | FileCheck %s\n{other}func.func" in test
    assert "old" not in test


def test_passes_that_change_nothing_get_a_warning():
    assert "warning: the passes change nothing" in run("--print-checks", text=ALLOCA).stderr


def test_a_failure_is_shown_in_the_input():
    done = run(PLUGIN, "--fail-on=op=fir.alloca", "--print-checks", text=ALLOCA, status=1)
    assert (done.stdout, done.stderr.splitlines()[0]) == ("", "<stdin>:2:8: error: found it")
