"""Each routine that the passes call has the signature that Flang's headers give it."""

import re
import shutil
from functools import cache
from pathlib import Path

import pytest

from flang_passes.fortran.runtime import C_TYPES, ROUTINES

HEADERS = Path(shutil.which("flang")).resolve().parent.parent / "include/flang/Runtime"
DECLARATION = re.compile(
    r"^(?:NORETURN |RT_API_ATTRS |enum )*(\S.*?) ?"
    r"(RTDECL|RTDEF|RTNAME|IODECL)\((\w+)\)\(([^;{]*)\);",
    re.MULTILINE,
)
NOT_IN_LLVM_22 = ("CUFDeviceIsActive", "CUFRegisterManagedVariable")
TYPE = re.compile(r"(?:const )?[\w:]+(?: [*&]+)?")


@cache
def declared():
    # derived-api.h declares an `Assign` that the library does not define, so it must not win.
    paths = sorted(HEADERS.rglob("*.h"), key=lambda path: path.name != "derived-api.h")
    text = "\n".join(path.read_text() for path in paths)
    return {
        f"io{name}" if macro == "IODECL" else name: (result, parameters)
        for result, macro, name, parameters in DECLARATION.findall(text)
    }


@pytest.mark.skipif(not HEADERS.is_dir(), reason="Flang's headers are not installed")
@pytest.mark.parametrize("name", [name for name in ROUTINES if name not in NOT_IN_LLVM_22])
def test_signature(name):
    result, parameters = declared()[name]
    types = [TYPE.match(" ".join(text.split()))[0] for text in (result, *parameters.split(","))]
    assert ROUTINES[name] == tuple(types)
    assert {*types} <= {"void", *C_TYPES}
