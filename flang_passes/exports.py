"""A package's public names: listed once in its `__init__.pyi`, and imported on first use.

mypy and editors read the same file. It has one line `from HOME import NAME as NAME` for each name.
This module runs at every start, so it imports nothing.
"""


def export_lazily(package: dict[str, object]) -> None:
    """Give a package, by its `globals()`, a `__getattr__`, a `__dir__` and an `__all__`."""
    with open(f"{package['__file__']}i", encoding="utf-8") as stub:
        imports = [line.split() for line in stub if line.startswith("from ")]
    homes = {name: home for _, home, _, name, *_ in imports}

    def get(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package['__name__']!r} has no attribute {name!r}")
        if homes[name] == ".":  # A subpackage. Importing it puts it in the package.
            __import__(f"{package['__name__']}.{name}")
            return package[name]
        module = homes[name].lstrip(".")
        home = __import__(module, package, None, [name], len(homes[name]) - len(module))
        return package.setdefault(name, getattr(home, name))

    package.update(__getattr__=get, __dir__=lambda: sorted(homes), __all__=sorted(homes))
