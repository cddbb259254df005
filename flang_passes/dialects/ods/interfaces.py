"""Ops that passes treat alike. Each interface is a typed op with the fields that they all have."""


def _named(dialect: str, names: str) -> tuple[str, ...]:
    return tuple(f"{dialect}.{name}" for name in names.split())


_COMPUTE = _named("acc", "parallel serial kernels")
_WITH_RECIPE = _named("acc", "private firstprivate reduction")
_ENTRIES = _WITH_RECIPE + _named(
    "acc",
    "attach cache copyin create declare_device_resident declare_link deviceptr firstprivate_map"
    " getdeviceptr nocreate present update_device use_device",
)
_EXITS = _named("acc", "copyout delete detach update_host")
_MOTION = _named("omp", "target_enter_data target_exit_data target_update")

# An interface comes after those that hold it. Two either nest or have no op in common, because the
# bindings allow a class only one base.
INTERFACES = {
    "acc.PrivatizingConstruct": (*_COMPUTE, "acc.loop"),
    "acc.ComputeConstruct": _COMPUTE,
    "acc.DataClause": _ENTRIES + _EXITS,
    "acc.DataEntry": _ENTRIES,
    "acc.RecipeClause": _WITH_RECIPE,
    "acc.DataExit": _EXITS,
    "acc.Recipe": tuple(f"{clause}.recipe" for clause in _WITH_RECIPE),
    "fir.AnyDeclare": ("fir.declare", "hlfir.declare"),
    "func.AnyFunction": ("func.func", "gpu.func", "llvm.func"),
    "omp.MappingConstruct": ("omp.target", "omp.target_data", *_MOTION),
    "omp.DataMotion": _MOTION,
}
