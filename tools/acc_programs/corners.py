"""Rarer Fortran in `kernels`, against what an analysis may take for granted.

Subscripts and bounds change under it, variables are absent, and storage has several types.
"""

from __future__ import annotations

from collections.abc import Callable

from acc_programs.serial_code import SerialCodeWriter
from acc_programs.writer import Bounded, indented


class CornerWriter(SerialCodeWriter):
    def outermost_statement(self) -> None:
        self.usual_subscripts.clear()
        self.weighted({self.loop: 5, self.carried_subscript: 1, self.changing_bound: 1})()

    def statement_weights(self) -> dict[Callable[[], None], float]:
        corners = (
            self.missing_variable,
            self.guarded_division,
            self.substring,
            self.complex_part,
            self.bytes_of_words,
            self.host_association,
            self.partly_set_record,
            self.block_with_array,
        )
        return {self.temporary: 1, self.accumulation: 1, **dict.fromkeys(corners, 1)}

    def plain_loop(self, last: str, at_the_end: Callable[[str], None]) -> None:
        index = self.local("i")
        with self.scope(f"do {index} = 1, {last}", "end do"):
            self.indices.append(Bounded(index, 1, self.size))
            self.terms.append(index)
            self.store()
            at_the_end(index)

    def carried_subscript(self) -> None:
        """A subscript has a variable that is set in front of the loop, and perhaps again in it."""
        name, array = self.local("k"), self.outputs[0]
        self.emit(f"{name} = {self.pick('1', self.at_run_time(2))}")
        subscripts = self.subscripts(array, usual=True)
        subscripts[-1] = self.fitted(Bounded(name, 1, self.size), array.bounds[-1])
        self.usual_subscripts[array.name] = subscripts
        self.terms.append(name)
        guard = f"if ({self.condition()}) " * self.chance(0.3)
        self.plain_loop(str(self.size), lambda index: self.emit(f"{guard}{name} = {index}"))

    def changing_bound(self) -> None:
        """The number of iterations is fixed when a loop starts. The next loop sees the change."""
        last = self.at_run_time(self.size)
        self.show(last)
        change = self.pick("{n} = 1 + {i}/2", "{n} = {n} - mod({i}, 2)", "{n} = min({n}, {i} + 2)")
        self.plain_loop(last, lambda index: self.emit(change.format(n=last, i=index)))
        self.usual_subscripts.clear()
        self.plain_loop(last, lambda index: None)

    def own_index(self) -> str:
        """From 1 to `size` + 1: mostly the outermost DO variable."""
        index = self.indices[0].text
        return self.pick(f"{index}+1", "1", self.indices[-1].text) if self.hostile() else index

    def missing_variable(self) -> None:
        """Nothing may touch it, not even a test for overlap or the store of a last value."""
        way, is_array = self.pick("optional", "allocatable", "pointer"), self.chance(0.5)
        explicit = f"({self.size + 1})" if way == "optional" and self.chance(0.5) else "(:)"
        name = self.local("missing", f"integer, {way}", explicit * is_array)
        if way == "optional":
            self.work.optional_arguments.append(name)
        elif way == "pointer":
            self.work.setup.append(f"nullify({name})")
        inquiry = {"optional": "present", "allocatable": "allocated", "pointer": "associated"}[way]
        test = self.pick(f"{inquiry}({name})", f"{self.at_run_time(0)} > 0")
        reference = name + f"({self.own_index()})" * is_array
        with self.scope(f"if ({test}) then", "end if"):
            template = self.pick("{s} = {v}", "{s} = {s} + {v}", self.output() + " = {s}")
            self.accumulate(reference, template)

    def guarded_division(self) -> None:
        zero, array = self.at_run_time(0), self.pick(*self.outputs)
        subscripts = [f"{s.text}+7/{zero}" for s in self.subscripts(array, usual=True)]
        self.emit(f"if ({zero} /= 0) {array.at(*subscripts)} = {self.value()}")

    def substring(self) -> None:
        length = self.size + 2
        name = self.local("text", f"character({length})")
        self.work.setup.append(f"{name} = repeat('a', {length})")
        codes = f"int(transfer({name}, [0_1]))"
        self.work.results.append(f"call show_array('{name}', {codes}, {length})")
        first, read = self.own_index(), self.own_index()
        code = self.value(f"iachar({name}({read}:{read}))", modulus=90)
        self.emit(f"{name}({first}:{first}+{int(self.hostile())}) = achar(33 + {code})")

    def complex_part(self) -> None:
        """An element or a scalar, of which only one part is set."""
        is_array = self.chance(0.5)
        name = self.local("z", "complex(8)", f"({self.size + 1})" * is_array)
        self.work.setup.append(f"{name} = (1, 2)")
        parts = f"int([real({name}), aimag({name})])"
        self.work.results.append(f"call show_array('{name}', {parts}, size({parts}))")
        written, read = (name + f"({self.own_index()})" * is_array for _ in range(2))
        self.emit(f"{written}%{self.pick('re', 'im')} = {self.value()}")
        self.terms.append(self.pick(f"int({read}%im)", f"int(real({read}))"))

    def bytes_of_words(self) -> None:
        """Equal subscripts of equivalenced arrays with other element sizes are other places."""
        n = self.size + 1
        words = self.variable("words", [(1, n)], "local").name
        small = self.local("bytes", "integer(1)", f"({n})")
        self.work.declarations.append(f"equivalence ({words}, {small})")
        self.map_first(words)
        self.emit(f"{small}({self.own_index()}) = {self.value(modulus=99)}")
        self.terms.append(f"mod({words}({self.own_index()}), 1009)")

    def host_association(self) -> None:
        """An internal routine uses a scalar or an element of its host's."""
        name, scalar = self.name("inner"), self.new_scalar()
        array = self.pick(*self.outputs)
        used = self.pick(scalar, array.at(*(str(low + 4) for low, _ in array.bounds)))
        only_reads = self.chance(0.6)
        body = ["!$acc routine seq", "integer, value :: v", f"{name} = mod({used}, 1009) + v"]
        body += [] if only_reads else [f"{used} = v"]
        header = f"{'pure ' * only_reads}integer function {name}(v)"
        self.work.internal += [header, *indented(body), "end function"]
        result = self.local("t")
        self.emit(f"{scalar} = {self.value()}", f"{result} = {name}({self.value()})")
        self.terms.append(result)

    def partly_set_record(self) -> None:
        name = self.local("r", "type(record)")
        self.work.setup.append(f"{name} = record(1, 2, 3)")
        self.show(name, f"{name}%key + 3*{name}%val + 5*{name}%factor")
        value = self.value(*[f"{name}%key"] * self.hostile())
        self.emit(self.pick(f"{name}%key = {value}", f"{name} = record({value}, 4)"))
        if self.chance(0.3):
            self.emit(f"{name}%val = {name}%val + {self.value()}")
        self.terms.append(f"{name}%{self.pick('key', 'val', 'factor')}")

    def block_with_array(self) -> None:
        name = self.name("b")
        with self.scope("block", "end block"):
            self.emit(self.pick(f"integer :: {name}(2)", f"integer, allocatable :: {name}(:)"))
            self.emit(f"{name} = [{self.value()}, {self.value()}]")
            self.terms.append(f"{name}(2)")
            self.store()
