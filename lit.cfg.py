"""The test suite: lit tests, and each `test_*.py` file as one lit test that pytest runs."""

import atexit
import os
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path

root = Path(__file__).resolve().parent
sys.path.insert(0, str(root / "test"))

from lit_format import ShellOrPytest

config.name = "flang-passes"
config.test_format = ShellOrPytest()
config.suffixes = [".mlir", ".fir", ".test", ".f90", ".cuf", ".py"]
config.excludes = ["Inputs", "examples", ".venv", "build"]
config.test_source_root = str(root)

# Nothing is written into the tree. `--param scratch=DIR` keeps the tests' files to look at.
scratch = lit_config.params.get("scratch")
if not scratch:
    scratch = tempfile.mkdtemp(prefix="flang-passes-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
config.test_exec_root = os.path.abspath(scratch)

scripts = Path(sysconfig.get_path("scripts"))
links = Path(config.test_exec_root, "bin")
shutil.rmtree(links, ignore_errors=True)
links.mkdir(parents=True)
for name, program in {
    "FileCheck": scripts / "filecheck",
    "not": Path(sysconfig.get_path("platlib"), "llvm/bin/not"),
    "fir-opt-py": scripts / "fir-opt-py",
}.items():
    if not program.exists():
        lit_config.fatal(f"{program} is missing; run tools/test, or pip install -e '.[test]'")
    (links / name).symlink_to(program)

config.environment["PATH"] = os.pathsep.join([str(links), str(scripts), os.environ["PATH"]])
config.environment["HYPOTHESIS_STORAGE_DIRECTORY"] = f"{config.test_exec_root}/hypothesis"
# After each pass, verify its changes as in a user's run, and then the whole module too.
config.environment["FLANG_PASSES_VERIFY_ALL"] = "1"
config.substitutions += [
    ("%python", sys.executable),
    ("%plugin", f"--load-pass-plugin={root}/test/Inputs/plugin.py"),
    ("%root", str(root)),
]
