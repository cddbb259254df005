"""Clauses and hints that Flang cannot take, and that can be said more simply."""

from __future__ import annotations

from flang_passes.tools.flang import jobs
from flang_passes.tools.flang.front_end.fortran import loops, nesting, tokens
from flang_passes.tools.flang.front_end.fortran.declarations import common_members
from flang_passes.tools.flang.front_end.fortran.directives import (
    DATA_CLAUSES,
    DEVICE_TYPE,
    LOOPS,
    PRIVATIZING_CLAUSES,
    Clause,
    Directive,
)
from flang_passes.tools.flang.front_end.fortran.renaming import fresh_name
from flang_passes.tools.flang.front_end.fortran.statements import Refusal, Statement, diagnostic
from flang_passes.tools.flang.front_end.module_files import ModuleFiles
from flang_passes.tools.flang.front_end.variables import Inquiry

_MOVING = (*DATA_CLAUSES, "delete", "detach", "device", "host", "self", "use_device")
_MODIFIERS = ("readonly", "zero", "force", "devnum", "queues", "num", "length")
_WITHOUT_COMMON_BLOCKS = ("no_create", "delete", "deviceptr", "attach", "detach", "reduction")


def drop_hard_cache_hints(source: Statement) -> None:
    """Flang crashes on `cache` of a component, and refuses it outside of a loop directive."""
    for statement, cache in source.directives("cache"):
        in_loop = any(outer.name in LOOPS for _, outer in statement.enclosing_directives())
        if not in_loop or "%" in tokens.tokenize(cache.argument or ""):
            statement.drop_directive()


def drop_empty_data_constructs(source: Statement) -> None:
    """Flang makes no op for them, and loses the blocks of a jump in their body."""
    for construct, data in source.directives("data"):
        if construct.end is not None and not data.named(*DATA_CLAUSES, "default"):
            construct.drop_directive()


def drop_blanks_before_colons(source: Statement) -> None:
    """Flang cannot parse `copyin(readonly : a)` or `vector(length : 4)`."""
    for statement, _ in source.directives():
        words = list(tokens.tokenize(statement.text))
        for at in range(3, len(words)):
            if words[at] == ":" and words[at - 1].isspace() and words[at - 2].lower() in _MODIFIERS:
                words[at - 1] = ""
        statement.text = "".join(words)


def add_in_minus_reductions(source: Statement) -> None:
    """The private copies of `reduction(-:x)` are added."""

    def with_plus(clause: Clause) -> Clause:
        if clause.name == "reduction" and clause.modifier == "-:":
            return Clause("reduction", "+:" + ",".join(clause.items))
        return clause

    for statement, directive in source.directives():
        statement.set_directive(directive.mapping(with_plus))


def drop_repeated_clauses(source: Statement) -> None:
    """`gang gang` says no more than `gang`."""
    for statement, directive in source.directives(*LOOPS):
        if not directive.named(*DEVICE_TYPE):
            clauses = directive.clauses
            once = (
                each for at, each in enumerate(clauses) if each.argument or each not in clauses[:at]
            )
            statement.set_directive(directive._replace(clauses=tuple(once)))


def drop_level(statement: Statement, level: str) -> None:
    """NVIDIA's compiler takes `gang` or `vector` on several loops of a nest. One is enough."""
    if (directive := statement.directive) is not None and directive.named(level):
        message = f"'{level}' is ignored, since a loop around this one uses that level already"
        jobs.show(diagnostic(statement, "warning", message))
        statement.set_directive(directive.without(level))


def drop_needless_waits(source: Statement) -> None:
    """A bare `wait` is for all queues, and Flang makes invalid IR if another stands beside it."""
    bare = Clause("wait")
    for statement, directive in source.directives():
        has_several = bare in directive.clauses and len(directive.named("wait")) > 1
        if has_several and not directive.named(*DEVICE_TYPE):
            statement.set_directive(directive.without("wait").adding(bare))


def create_in_module_declares(source: Statement) -> None:
    """NVIDIA's compiler takes `declare present` in a module, where only `create` can make it so."""
    for statement, declare in source.directives("declare"):
        if statement.parent and nesting.is_module(statement.parent) and declare.named("present"):
            created = (Clause("create", each.argument) for each in declare.named("present"))
            statement.set_directive(declare.without("present").adding(*created))


def drop_declares_of_interfaces(source: Statement) -> None:
    """They matter only where the procedure is defined, and Flang crashes on them."""
    for statement, _ in source.directives("declare"):
        if any(outer.kind == "interface" for outer in statement.enclosing()):
            statement.drop_directive()


def drop_strides(statement: Statement) -> None:
    """Flang takes no stride in a section. With shared memory, the whole dimension does as well."""
    if (directive := statement.directive) is None:
        return
    for item in directive.items(*_MOVING):
        *array, last = tokens.parts(item) or [""]
        if last.startswith("("):
            subscripts = tokens.split(tokens.inside(last))
            plain = (":" if _has_stride(each) else each for each in subscripts)
            directive = directive.replacing_item(
                _MOVING, item, f"{''.join(array)}({','.join(plain)})"
            )
    statement.set_directive(directive)


def _has_stride(subscript: str) -> bool:
    parts = tokens.parts(subscript)
    return "::" in parts or parts.count(":") == 2


def list_private_variables_once(source: Statement) -> None:
    """`firstprivate` and `reduction` say all that `private` does. Other pairs stay an error."""
    for statement, directive in source.directives():
        stronger = directive.items("firstprivate", "reduction")
        seen = {("private", "", item) for item in stronger}
        clauses = []
        for clause in directive.clauses:
            if clause.name not in PRIVATIZING_CLAUSES or not clause.items:
                clauses.append(clause)
                continue
            keys = dict.fromkeys((clause.name, clause.modifier, item) for item in clause.items)
            if rest := clause.with_items(key[-1] for key in keys if key not in seen):
                clauses.append(rest)
            seen.update(keys)
        statement.set_directive(directive._replace(clauses=tuple(clauses)))


def list_common_members(source: Statement, modules: ModuleFiles) -> None:
    """In some clauses Flang does not look up the name of a common block."""
    for statement, directive in source.directives():
        for item in directive.items(*_WITHOUT_COMMON_BLOCKS):
            if members := members_of_block(item, statement, modules):
                directive = directive.replacing_item(_WITHOUT_COMMON_BLOCKS, item, *members)
        statement.set_directive(directive)


def members_of_block(item: str, place: Statement, modules: ModuleFiles) -> list[str]:
    """The variables that an item such as `/store/` stands for. No others have any."""
    if not item.startswith("/"):
        return []
    block = item.strip("/")
    *units, source = (outer for outer in place.enclosing() if outer.kind in ("unit", ""))
    for unit in *units, *modules.that_mention(f"common/{block}/"), *source.body:
        if members := [name for each in unit.body for name in common_members(each, block)]:
            return members
    return []


def replace_strings(source: Statement, inquiry: Inquiry, device_type: str) -> None:
    """Flang makes invalid IR for a `character(*)` scalar in a data clause.

    Without one, each compute construct that uses the variable copies it in and out. That
    does not do for the data directives of a device that has its own memory.
    """
    questions = [
        (statement, item)
        for statement, directive in source.directives()
        if directive.name != "declare"
        for item in directive.items(*_MOVING)
        if item.isidentifier()
    ]
    for (statement, name), variable in inquiry.about(questions).items():
        if not variable.is_string_of_variable_length or (directive := statement.directive) is None:
            continue
        if device_type != "host" and not directive.compute:
            _map_as_array(statement, directive, name)
            for each in statement.walk():
                drop_default_none(each)
            continue
        directive = directive.replacing_item(_MOVING, name)
        statement.set_directive(directive)
        for each in statement.walk():
            drop_default_none(each)
        if not directive.compute and not directive.named(*_MOVING, "default"):
            statement.drop_directive()


def _map_as_array(statement: Statement, directive: Directive, name: str) -> None:
    """Only a Cray pointer can point to a variable that is no target."""
    if directive.name == "host_data":
        raise Refusal(statement, f"'{name}' cannot be in 'use_device', since its length varies")
    address, array, view = (fresh_name(statement, f"{name}_{part}") for part in "pav")
    view_of_string = [
        "intrinsic :: kind, len, loc",
        f"character(kind=kind({name}), len=len({name})) :: {array}(1)",
        f"pointer ({address}, {array})",
        f"{address} = loc({name})",
    ]
    statement.enclose("block", before=view_of_string)
    statement.enclose(f"associate ({view} => {array}(:))")
    statement.set_directive(directive.replacing_item(_MOVING, name, view))


def drop_default_none(statement: Statement) -> None:
    if (directive := statement.directive) is not None:
        none = Clause("default", "none")
        statement.set_directive(directive.mapping(lambda each: None if each == none else each))


def drop_directives_of_uncounted_loops(source: Statement) -> None:
    """Flang crashes on `loop` before DO WHILE, which runs in order anyway."""
    for construct, directive in source.directives(*LOOPS):
        loop = loops.loop_of(construct)
        if loop is None or loops.variable(loop) or loops.concurrent(loop):
            continue
        if not directive.named(*PRIVATIZING_CLAUSES):
            loops.split_combined(construct)
            (construct.body[0] if directive.compute else construct).drop_directive()
