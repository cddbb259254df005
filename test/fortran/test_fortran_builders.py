"""The helpers of `flang_passes.fortran`."""

import pytest

from flang_passes import Builder, EditError, arith, find, fortran, func, parse, to_text, verify


@pytest.fixture
def module():
    return parse("func.func @f() { return }", "f.fir")


@pytest.fixture
def builder(module):
    return Builder.before(*find(module, func.Return))


@pytest.mark.parametrize(("bounds", "extents"), [(0, 0), (2, 0), (0, 2), (2, 2)])
def test_a_shape_is_read_as_it_was_made(module, builder, bounds, extents):
    values = [arith.constant(builder, number) for number in range(bounds + extents)]
    made = fortran.Shape(values[:bounds], values[bounds:])
    assert fortran.read_shape(fortran.make_shape(builder, **made._asdict())) == made
    verify(module)


@pytest.mark.parametrize(
    ("unique", "variable", "entity"),
    [
        ("_QMmFsubEa", "a", "a"),
        ("_QMmECpi", "pi", "pi"),
        ("_QMmPsolve", "_QMmPsolve", "solve"),
        ("_QQmain", "_QQmain", "_QQmain"),
    ],
)
def test_source_names(unique, variable, entity):
    assert fortran.source_name(unique) == variable
    assert fortran.source_name(unique, any_entity=True) == entity


def test_a_str_becomes_a_c_string_and_the_position_is_added(module, builder):
    call = fortran.call_runtime(builder, "ReportFatalUserError", 'say "no"')
    assert arith.constant_value(call.args[2]) == 1
    assert 'fir.string_lit "say \\22no\\22\\00"' in to_text(module)
    verify(module)


def test_any_routine_can_be_called_with_its_signature(module, builder):
    fortran.call_runtime(builder, "Exit", 3, signature=("void", "int"))
    assert "fir.call @_FortranAExit(%c3_i32)" in to_text(module)


@pytest.mark.parametrize(
    ("name", "signature", "message"),
    [
        ("Exit", None, "give the 'signature' of 'Exit'"),
        ("Exit", ("void", "short"), r"'short' is not one of the C\+\+ types"),
        ("ioOutputAscii", None, "not 1 arguments"),
    ],
)
def test_a_wrong_call_changes_nothing(module, builder, name, signature, message):
    before = to_text(module)
    with pytest.raises(EditError, match=message):
        fortran.call_runtime(builder, name, 3, signature=signature)
    assert to_text(module) == before
