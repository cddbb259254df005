"""Lets lit run pytest files. It is a module of its own because lit's workers must import it."""

import os
import subprocess
import sys

import lit.formats
import lit.Test


class ShellOrPytest(lit.formats.ShTest):
    def getTestsForPath(self, suite, path, lit_config, config):
        if path[-1].startswith("test_") or not path[-1].endswith(".py"):
            yield from super().getTestsForPath(suite, path, lit_config, config)

    def execute(self, test, lit_config):
        if test.config.unsupported or not test.getSourcePath().endswith(".py"):
            return super().execute(test, lit_config)
        folder = os.path.dirname(test.getExecPath())
        os.makedirs(folder, exist_ok=True)
        pytest = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
        done = subprocess.run(
            [*pytest, f"--basetemp={test.getExecPath()}.tmp", test.getSourcePath()],
            cwd=folder,
            env=test.config.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )
        return lit.Test.Result(lit.Test.FAIL if done.returncode else lit.Test.PASS, done.stdout)
