"""Finds a pass by its flag, importing no more than that takes."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cache, cached_property
from importlib import import_module

from flang_passes.ir.errors import Error
from flang_passes.pass_manager import plugins
from flang_passes.pass_manager.base import Pass

_MODELS = ("cuda", "openacc", "openmp")


@cache
def built_in_modules() -> dict[str, str]:
    """The module of each pass. `a-b-c` is the file or the package `MODEL/passes/a_b_c`."""
    modules = {
        "acc-restore-source": "flang_passes.tools.flang.front_end.restore",
        "acc-to-host": "flang_passes.backends.host",
        "acc-to-gpu-runtime": "flang_passes.backends.gpu.host",
        "acc-lower-device-code": "flang_passes.backends.gpu.openacc",
        "cuf-gpu-pipeline": "flang_passes.backends.gpu.cuda_fortran.pipeline",
        "cuf-kernel-to-acc": "flang_passes.backends.gpu.cuda_fortran.kernel_loops",
        "cuf-prepare-host-code": "flang_passes.backends.gpu.cuda_fortran.host_code",
        "cuf-to-gpu-runtime": "flang_passes.backends.gpu.cuda_fortran.to_runtime",
        "gpu-extract-device-code": "flang_passes.backends.gpu.device",
    }
    package = os.path.dirname(os.path.dirname(__file__))
    for model in _MODELS:
        for entry in os.listdir(os.path.join(package, model, "passes")):
            stem = entry.removesuffix(".py")
            if stem.isidentifier() and not stem.startswith("_"):
                modules[stem.replace("_", "-")] = f"flang_passes.{model}.passes.{stem}"
    return modules


def is_built_in(instance: Pass) -> bool:
    return type(instance).__module__.startswith("flang_passes.")


class Registry:
    """The built-in passes, those of plugin files, and those of installed packages.

    A plugin's pass wins over a built-in pass or flag of its name, so an update breaks no plugin.
    """

    def __init__(self, plugin_files: Iterable[str] = ()) -> None:
        paths = {os.path.realpath(path): path for path in plugin_files}.values()
        self._from_files = self._by_name(cls for path in paths for cls in plugins.from_file(path))

    def find(self, name: str) -> type[Pass] | None:
        if cls := self.of_plugin(name):
            return cls
        if module := built_in_modules().get(name):
            return plugins.passes_in(import_module(module))[0]
        return self._installed.get(name)

    def of_plugin(self, name: str) -> type[Pass] | None:
        """A plugin's pass of this name. Quick if there are no plugins."""
        if cls := self._from_files.get(name):
            return cls
        return self._installed.get(name) if self._any_installed else None

    def names(self) -> list[str]:
        return sorted({*built_in_modules(), *self._from_files, *self._installed})

    def classes(self) -> list[type[Pass]]:
        return [cls for name in self.names() if (cls := self.find(name))]

    @cached_property
    def _any_installed(self) -> bool:
        return plugins.any_installed()

    @cached_property
    def _installed(self) -> dict[str, type[Pass]]:
        return self._by_name(plugins.installed())

    def _by_name(self, classes: Iterable[type[Pass]]) -> dict[str, type[Pass]]:
        found: dict[str, type[Pass]] = {}
        for cls in classes:
            if found.setdefault(cls.name, cls) is not cls:
                raise Error(f"the name '{cls.name}' of the pass {cls.__name__} is taken")
        return found
