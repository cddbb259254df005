"""The fast way to repeat an op gives what the slow one gives, and refuses what that refuses."""

import pytest

from flang_passes import Builder, EditError, arith, erase, find, fir, parse

FUNCTION = "func.func @f(%x: i32) {\n%0 = arith.addi %x, %x : i32\nreturn\n}"


def test_constants_of_one_type_keep_their_own_values():
    module = parse(FUNCTION)
    builder = Builder.before(*find(module, "func.return"))
    for value in 0.0, -0.0, 1:
        arith.constant(builder, value, "i8" if value else "f32")
    arith.constant(builder, 2, "i8")
    values = [str(op.attributes["value"]) for op in find(module, "arith.constant")]
    assert values == ["0.000000e+00 : f32", "-0.000000e+00 : f32", "1 : i8", "2 : i8"]


@pytest.mark.parametrize("erased", ["operand", "point"])
def test_erased_ir_is_refused(erased):
    module = parse(FUNCTION)
    (add,) = find(module, "arith.addi")
    argument, result = add.operands[0], add.result
    builder = Builder.before(add) if erased == "point" else Builder.after(add)
    fir.convert(builder, argument, "i64")
    erase(add)
    with pytest.raises(EditError, match="was erased"):
        fir.convert(builder, argument if erased == "point" else result, "i64")
