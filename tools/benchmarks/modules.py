"""Modules of any size for the benchmark. Each function takes a count and returns text."""

from collections.abc import Callable

BOX = "!fir.box<!fir.heap<!fir.array<?xf32>>>"
REF = f"!fir.ref<{BOX}>"
DEVICE = "data_attr = #cuf.cuda<device>"
ON_DEVICE = "module attributes {omp.is_target_device = true} {\n"


def repeated(count: int, text: str) -> str:
    return "".join(text.replace("_N", f"_{index}") for index in range(count))


DESCRIPTOR = f"""\
  %m_N = cuf.alloc {BOX} {{{DEVICE}, uniq_name = "_QFEa_N"}} -> {REF}
  fir.store %empty to %m_N : {REF}
  %a_N = fir.declare %m_N {{uniq_name = "_QFEa_N"}} : ({REF}) -> {REF}
"""
ACTION = "acc.declare_action = #acc.declare_action<postAlloc = @allocated>"
USE = f"  fir.store %empty to %a_N {{{ACTION}}} : {REF}\n"
ALLOCATED = f"func.func private @allocated({REF})\n"
RECIPE = f"""\
acc.private.recipe @private_N : {BOX} init {{
^bb0(%original: {BOX}):
  acc.yield %original : {BOX}
}}
"""
KERNEL = f"""\
  %in_N = acc.copyin varPtr(%x : !fir.ref<i32>) -> !fir.ref<i32> {{name = "x"}}
  %p_N = acc.private var(%empty : {BOX}) recipe(@private_N) -> {BOX} {{name = "p"}}
  acc.parallel dataOperands(%in_N : !fir.ref<i32>) private(%p_N : {BOX}) {{
    acc.loop gang control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {{
      %old = fir.load %in_N : !fir.ref<i32>
      %square = arith.muli %i, %i : i32
      %new = arith.addi %old, %square : i32
      fir.store %new to %in_N : !fir.ref<i32>
      fir.call @use(%p_N) fastmath<contract> : ({BOX}) -> ()
      acc.yield
    }} attributes {{independent = [#acc.device_type<none>]}}
    acc.yield
  }}
  acc.delete accPtr(%in_N : !fir.ref<i32>) {{dataClause = #acc<data_clause acc_copyin>}}
"""
MAP = (
    "  %m_N = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef)"
    " -> !llvm.ptr\n"
)
TARGET = "  omp.target map_entries(%m_N -> %a : !llvm.ptr) {\n    omp.terminator\n  }\n"


def function(body: str, name: str = "f") -> str:
    return f"func.func @{name}(%empty: {BOX}, %x: !fir.ref<i32>, %n: i32) {{\n{body}  return\n}}\n"


def host_function(body: str) -> str:
    return f"{ON_DEVICE}llvm.func @f(%p: !llvm.ptr) {{\n{body}  llvm.return\n}}\n}}\n"


def functions(count: int) -> str:
    return ALLOCATED + repeated(count, RECIPE + function(DESCRIPTOR + KERNEL + USE, "f_N"))


def ops_in_a_block(count: int) -> str:
    return ALLOCATED + function(repeated(count, DESCRIPTOR) + repeated(count, USE))


def blocks(count: int) -> str:
    uses = repeated(count, f"  cf.br ^b_N\n^b_N:\n{USE}")
    return ALLOCATED + function(repeated(count, DESCRIPTOR) + uses)


def recipes_and_uses(count: int) -> str:
    return repeated(count, RECIPE) + function(repeated(count, KERNEL))


def targets(count: int) -> str:
    return host_function(repeated(count, MAP + TARGET))


def map_members(count: int) -> str:
    """A chain in which each map is the member of the next."""
    chain = [MAP.replace("_N", "_0")] + [
        MAP.replace("_N", f"_{i + 1}").replace(" ->", f" members(%m_{i} : [0] : !llvm.ptr) ->")
        for i in range(count)
    ]
    return host_function("".join(chain) + TARGET.replace("_N", f"_{count}"))


def split_chunks(count: int) -> str:
    return "// -----\n".join([functions(1)] * count)


def derived_types(count: int) -> str:
    """Functions over a record whose text is 5 KB long, as that of Flang's type tables is."""
    inner = "!fir.type<inner{" + ",".join(f"a{i}:{BOX}" for i in range(12)) + "}>"
    record = "!fir.type<outer{" + ",".join(f"b{i}:{inner}" for i in range(10)) + "}>"
    body = f"""\
  %r = fir.alloca {record} {{uniq_name = "_QFEr_N"}}
  %b = fir.coordinate_of %r, b3 : (!fir.ref<{record}>) -> !fir.ref<{inner}>
  %a = fir.coordinate_of %b, a7 : (!fir.ref<{inner}>) -> {REF}
  fir.store %empty to %a : {REF}
  %v = fir.load %x : !fir.ref<i32>
  %w = arith.addi %v, %n : i32
  fir.store %w to %x : !fir.ref<i32>
"""
    return repeated(count, function(body, "f_N"))


FLANG_PASSES = ["cuf-alloc-delay", "fir-acc-recipe-bufferization", "acc-declare-action-conversion"]
LOWERING = ["acc-fir-map-info-prep", "acc-recipe-materialization", "acc-compute-lowering"]
FILTER = ["omp-host-op-filter"]

Case = tuple[Callable[[int], str], int, list[str]]
SPEED: dict[str, Case] = {
    "start-up": (functions, 25, FLANG_PASSES),
    "derived types": (derived_types, 4000, []),
    "one function": (blocks, 20_000, FLANG_PASSES[:1]),
}
GROWTH: dict[str, Case] = {
    "functions": (functions, 300, FLANG_PASSES + LOWERING),
    "ops in a block": (ops_in_a_block, 2000, FLANG_PASSES + LOWERING),
    "blocks": (blocks, 2000, FLANG_PASSES + LOWERING),
    "recipes and uses": (recipes_and_uses, 300, FLANG_PASSES + LOWERING),
    "targets": (targets, 2000, FILTER),
    "map members": (map_members, 2000, FILTER),
    "split chunks": (split_chunks, 50, FLANG_PASSES + LOWERING),
}
