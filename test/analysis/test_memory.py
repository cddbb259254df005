"""The analysis of memory, on small functions."""

from flang_passes import find, fir, func, memory, parse

RECORD = "!fir.type<t{n:i32,data:!fir.box<!fir.heap<!fir.array<?xi32>>>}>"
HEAP = "!fir.box<!fir.heap<!fir.array<?xi32>>>"
POINTER = "!fir.box<!fir.ptr<i32>>"
INT = "!fir.ref<i32>"


def accesses_in(arguments, body, before=""):
    module = parse(f"{before}\nfunc.func @f({arguments}) {{\n{body}\nreturn\n}}")
    function = find(module, func.Func)[-1]
    return module, memory.Accesses().inside(function)


def overlap(first, second):
    return memory.may_overlap(first.location, second.location)


def test_a_descriptor_is_apart_from_its_data_but_the_record_holds_both():
    _module, (descriptor, element, count, whole) = accesses_in(
        f"%r: !fir.ref<{RECORD}>, %i: index",
        f"""%field = fir.coordinate_of %r, data : (!fir.ref<{RECORD}>) -> !fir.ref<{HEAP}>
        %box = fir.load %field : !fir.ref<{HEAP}>
        %element = hlfir.designate %box (%i) : ({HEAP}, index) -> {INT}
        %0 = fir.load %element : {INT}
        %n = fir.coordinate_of %r, n : (!fir.ref<{RECORD}>) -> {INT}
        %1 = fir.load %n : {INT}
        %2 = fir.load %r : !fir.ref<{RECORD}>""",
    )
    assert not overlap(descriptor, element)
    assert not overlap(count, element)
    assert overlap(whole, element)
    assert count.location.is_scalar and not element.location.is_scalar


def test_a_pointer_reaches_only_targets():
    _module, (_, pointee, plain, target) = accesses_in(
        f"%p: !fir.ref<{POINTER}>, %a: {INT}, %b: {INT}",
        f"""%box = fir.load %p : !fir.ref<{POINTER}>
        %address = fir.box_addr %box : ({POINTER}) -> !fir.ptr<i32>
        %0 = fir.load %address : !fir.ptr<i32>
        %1 = fir.load %a : {INT}
        %t = fir.declare %b {{fortran_attrs = #fir.var_attrs<target>, uniq_name = "t"}}
          : ({INT}) -> {INT}
        %2 = fir.load %t : {INT}""",
    )
    assert overlap(pointee, target)
    assert not overlap(pointee, plain)


def test_a_call_is_judged_by_its_body_if_there_is_one():
    callees = f"""func.func private @unknown({INT})
    func.func @copy(%from: {INT}, %to: {INT}) {{
      %0 = fir.load %from : {INT}
      fir.store %0 to %to : {INT}
      return
    }}"""
    _module, (read, written, passed, hidden) = accesses_in(
        f"%a: {INT}, %b: {INT}",
        f"""fir.call @copy(%a, %b) : ({INT}, {INT}) -> ()
        fir.call @unknown(%a) : ({INT}) -> ()""",
        callees,
    )
    assert (read.reads, read.writes, read.is_assumed) == (True, False, False)
    assert (written.reads, written.overwrites) == (False, True)
    assert passed.writes and passed.is_assumed and overlap(passed, read)
    assert hidden.location == memory.REACHABLE


def test_a_value_stays_old_unless_every_branch_overwrites_it():
    def old_reads(otherwise):
        module, accesses = accesses_in(
            f"%a: {INT}, %c: i1, %x: i32",
            f"""fir.if %c {{
              fir.store %x to %a : {INT}
            }} else {{
              {otherwise}
            }}
            %0 = fir.load %a : {INT}""",
        )
        (function,) = find(module, func.Func)
        at_entry = {accesses[0].location}
        reads, _ = memory.reads_of_old_values(function.body, memory.Accesses().of, at_entry)
        return [read.op == find(module, fir.Load)[0] for read in reads]

    assert old_reads("") == [True]
    assert old_reads(f"fir.store %x to %a : {INT}") == []
