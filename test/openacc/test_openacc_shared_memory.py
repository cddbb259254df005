"""The shared-memory budget, and which private storage may use it."""

import pytest
from mlir import ir

import flang_passes
from flang_passes import find, openacc, regions
from flang_passes.openacc import ParDim, PreconditionError, SharedMemoryBudget, Verdict

SEQ, TX, TY, TZ, BX, BY, BZ = ParDim


def test_alignment():
    assert [openacc.align_offset(offset) for offset in (0, 1, 16)] == [0, 16, 16]
    assert openacc.align_offset(5, 4) == 8


@pytest.mark.parametrize("alignment", [0, -8, 12])
def test_bad_alignment(alignment):
    with pytest.raises(PreconditionError, match="power of two"):
        SharedMemoryBudget(64).try_allocate(1, alignment)


def test_budget():
    budget = SharedMemoryBudget(100)
    steps = [(budget.try_allocate(size), budget.bytes_used) for size in (50, 34, 10)]
    assert steps == [(True, 50), (True, 98), (False, 98)]
    assert budget.try_allocate(2, alignment=2)
    budget.max_total_bytes = 128
    assert budget.try_allocate(16) and budget.bytes_used == 128

    budget = SharedMemoryBudget(64, bytes_used=48)
    steps = [(budget.try_allocate(size), budget.bytes_used) for size in (32, 16)]
    assert steps == [(False, 48), (True, 64)]


def test_existing_bytes():
    shared = """acc.gpu_shared_memory <num_copies = 3, static_upper_bound_bytes = {}>
        : () -> memref<i8, #gpu.address_space<workgroup>>""".format
    module = flang_passes.parse(f"""
      func.func @f(%c: i1) {{
        scf.if %c {{ %0 = {shared(100)} }}
        %1 = {shared(50)}
        return
      }}
      func.func private @declared()""")
    bodies = [regions(op)[0] for op in find(module.operation, "func.func")]
    assert list(map(openacc.existing_shared_memory_bytes, bodies)) == [162, 0]


def dims(words):
    return f"#acc<par_dims[{words}]>"


def loop(words, body, op="scf.parallel", n="%k"):
    mark = f"{{acc.par_dims = {dims(words)}}}"
    if op == "scf.for":
        return f"scf.for %{words} = {n} to {n} step {n} {{ {body} }} {mark}"
    return f"scf.parallel (%{words}) = ({n}) to ({n}) step ({n}) {{ {body}\n scf.reduce }} {mark}"


def accumulate(words):
    return f"""%one = arith.constant 1 : i32
        acc.reduction_accumulate %one to %local <add> par_dims({dims(words)})
            : i32 -> memref<i32>\n"""


@pytest.fixture
def private():
    """Makes an `acc.private_local` inside loops over some dimensions, from the outside in."""
    modules = []

    def make(
        *loops,
        base="memref<4xi32>",
        result=None,
        uses="",
        workers="arith.constant 4 : index",
        launch=("block_x", "thread_y"),
        privatized="",
        region="",
        function="",
        loop_op="scf.parallel",
        outside=None,
    ):
        handle = f"!acc.private_type<{base}>"
        body = f"%local = acc.private_local %handle : ({handle}) -> {result or base}\n{uses}"
        for words in reversed(loops):
            body = loop(words, body, loop_op)
        widths = [
            f"%w{dim} = acc.par_width {'%workers' * bool(workers)} par_dim(#acc.par_dim<{dim}>)"
            for dim in launch
        ]
        sizes = ("(%n)", "index") if "?" in base else ("", "")
        kernel = f"""acc.compute_region launch({", ".join(f"%a{d} = %w{d}" for d in launch)})
            ins(%handle = %p) : ({handle}) {{
              %k = arith.constant 1 : index
              {body}
            }} <{{origin = "acc.parallel"}}> {region}"""
        text = f"""func.func @f(%n: index, %flag: i1, %array: memref<?x6xf32>) {function} {{
          %c = arith.constant 1 : index
          %workers = {workers or "arith.constant 0 : index"}
          %p = acc.privatize{sizes[0]} {privatized} : ({sizes[1]}) -> {handle}
          {" ".join(widths)}
          {loop(outside, kernel, n="%c") if outside else kernel}
          return
        }}"""
        modules.append(flang_passes.parse(text))
        return find(modules[-1].operation, "acc.private_local")[0]

    return make


def test_privatize_op(private):
    local = private("block_x")
    region = flang_passes.enclosing(local, "acc.compute_region")
    (privatize,) = find(region.parent, "acc.privatize")
    assert openacc.privatize_op(local) == openacc.privatize_op(local, region) == privatize
    with pytest.raises(PreconditionError, match=r"expected 'acc\.private_local'"):
        openacc.privatize_op(privatize)


def test_privatize_op_of_other_handles():
    module = flang_passes.parse("""
      !h = !acc.private_type<memref<i32>>
      func.func @f(%given: !h) {
        %0 = acc.private_local %given : (!h) -> memref<i32>
        acc.compute_region ins(%passed = %given) : (!h) {
          %1 = acc.private_local %passed : (!h) -> memref<i32>
          %own = acc.privatize : () -> !h
          %2 = acc.private_local %own : (!h) -> memref<i32>
        } <{origin = "acc.serial"}>
        return
      }""")
    outside, passed, own = find(module.operation, "acc.private_local")
    assert openacc.privatize_op(own).result == own.operands[0]
    with pytest.raises(PreconditionError, match="must come directly from"):
        openacc.privatize_op(passed)
    with pytest.raises(PreconditionError, match="must be inside"):
        openacc.privatize_op(outside)


@pytest.mark.parametrize(
    ("base", "memref"),
    [
        ("memref<?x4xf32, 3>", "memref<?x4xf32, 3>"),
        ("!fir.ref<!fir.array<2x3xi32>>", "memref<3x2xi32>"),
        ("!fir.ref<i32>", "memref<i32>"),
        ("!fir.ref<!fir.logical<4>>", "memref<i32>"),
        ("!fir.heap<!fir.array<?x5xf80>>", "memref<5x?xf80>"),
        ("!fir.ptr<complex<f32>>", "memref<complex<f32>>"),
        ("!fir.ref<!fir.ptr<i32>>", None),
        ("!fir.ref<!fir.array<*:i32>>", None),
        ("!fir.ref<!fir.type<t{a:i32}>>", None),
        ("memref<*xf32>", None),
        ("i32", None),
    ],
)
def test_base_memref_type(base, memref):
    module = flang_passes.parse("")
    type = ir.Type.parse(base, module.operation.context)
    if memref:
        assert str(openacc.private_base_memref_type(type, module.operation)) == memref
    else:
        with pytest.raises(PreconditionError, match="ranked memref form"):
            openacc.private_base_memref_type(type, module.operation)


def test_dimensions_of_loops(private):
    collect = openacc.private_local_par_dims
    assert collect(private("block_x", "thread_x")) == [BX, TX]
    assert collect(private(launch=["block_x"])) == [BX]
    assert collect(private("thread_x", outside="block_y")) == [TX]
    assert collect(private("thread_x", loop_op="scf.for")) == [BX]
    assert collect(private("sequential")) == [SEQ]
    assert collect(private("thread_x", region=f"{{acc.par_dims = {dims('block_z')}}}")) == [BZ, TX]
    assert collect(private(privatized=f"par_dims({dims('thread_z')})")) == [BX]


def test_dimensions_of_reductions(private):
    def collect(uses):
        other = "%other = memref.alloc() : memref<i32>\n"
        return openacc.private_local_par_dims(private(base="memref<i32>", uses=other + uses))

    combine = f"acc.reduction_combine {{}} <add> par_dims({dims('thread_z')}) : memref<i32>".format
    region = f"""acc.reduction_combine_region %local into %other : memref<i32> {{ acc.yield }}
        {{acc.par_dims = {dims("block_y")}}}\n"""
    assert collect(accumulate("thread_y")) == [BX, TY]
    assert collect(combine("%local into %other")) == [BX, TZ]
    assert collect(combine("%other into %local")) == [BX]
    assert collect(region) == [BY, BX]
    assert collect(region + accumulate("thread_y")) == [BX, TY]
    with pytest.raises(PreconditionError, match="must have parallel dimensions"):
        collect("acc.reduction_combine %local into %other <add> : memref<i32>")


ACCUMULATOR = {"base": "memref<i32>", "uses": accumulate("thread_y")}
ROUTINE = 'attributes {acc.specialized_routine = #acc.specialized_routine<@r, <seq>, "f">}'


@pytest.mark.parametrize(
    ("loops", "options", "copies", "size"),
    [
        (["block_x"], {}, 1, 16),
        (["thread_y"], {}, 4, 64),
        (["thread_y"], {"workers": "arith.addi %c, %c : index"}, 2, 32),
        (["block_x", "thread_y"], ACCUMULATOR, 4, 16),
        ([], {"base": "!fir.ref<!fir.array<2x3xf64>>", "result": "memref<3x2xf64>"}, 1, 48),
        ([], {"base": "memref<2xvector<[4]xf32>>"}, 1, None),
    ],
)
def test_shared(private, loops, options, copies, size):
    local = private(*loops, **options)
    decision = openacc.shared_memory_decision(local)
    assert (decision.verdict, decision.copies) == (Verdict.SHARED, copies)
    assert openacc.is_shared_memory_candidate(local, strict=True)
    assert openacc.shared_memory_upper_bound_bytes(local) == size


@pytest.mark.parametrize(
    ("loops", "options", "reason"),
    [
        ([], {"function": ROUTINE}, "device routine"),
        ([], {"privatized": f"par_dims({dims('thread_x')})"}, "along thread_x"),
        (["thread_x"], {}, "vector lane"),
        (["block_x", "thread_x"], {}, "vector lane"),
        (["sequential"], {}, "neither"),
        (["thread_y"], {"base": "memref<i32>"}, "worker's scalar"),
        (["thread_y"], ACCUMULATOR, "worker's accumulator"),
        ([], {"base": "memref<?xi32>"}, "run time"),
        ([], {"base": "!fir.ref<i32>"}, "not used as a memref"),
        ([], {"result": "memref<4xi32, strided<[2]>>"}, "not used as a memref"),
        ([], {"result": "memref<4xi32, 5>"}, "not used as a memref"),
        (["block_x", "thread_y"], {}, "both gang and worker"),
        (["thread_y"], {"workers": None}, "not given"),
        (["thread_y"], {"launch": ["block_x"]}, "not given"),
    ],
)
def test_not_shared(private, loops, options, reason):
    local = private(*loops, **options)
    decision = openacc.shared_memory_decision(local)
    assert decision.verdict is Verdict.NOT_SHARED and reason in decision.reason
    assert not openacc.is_shared_memory_candidate(local, strict=True)
    assert openacc.shared_memory_upper_bound_bytes(local) is None


def test_unsupported(private):
    local = private("thread_y", workers="arith.addi %n, %c : index")
    assert openacc.shared_memory_decision(local).verdict is Verdict.UNSUPPORTED
    assert not openacc.is_shared_memory_candidate(local)
    assert openacc.shared_memory_upper_bound_bytes(local) is None
    with pytest.raises(flang_passes.Error, match=r"<string>:\d+:\d+: .*constant num_workers"):
        openacc.is_shared_memory_candidate(local, strict=True)


@pytest.mark.parametrize(
    ("steps", "copies"),
    [
        (["addi %n, %c", "subi %0, %n"], 1),
        (["addi %c, %c", "muli %n, %0", "muli %0, %n", "subi %1, %2", "addi %3, %0"], 2),
        (["constant 7", "addi %c, %c", "floordivsi %0, %1"], 3),
        (["constant 7", "constant 5", "minsi %0, %1", "maxsi %2, %c"], 5),
        (["select %flag, %c, %c"], 1),
        (["constant 7", "select %flag, %0, %c"], None),
        (["muli %n, %n"], None),
        (["constant 0", "floordivsi %c, %0"], None),
        (["addi %c, %c", *(f"addi %{n}, %c" for n in range(2000))], 2002),
    ],
)
def test_proven_worker_counts(steps, copies):
    lines = [f"%{n} = arith.{step} : index" for n, step in enumerate(steps)]
    module = flang_passes.parse(
        "func.func @f(%n: index, %flag: i1) { %c = arith.constant 1 : index\n"
        + "\n".join(lines)
        + f"\n%w = acc.par_width %{len(steps) - 1} par_dim(#acc.par_dim<thread_y>)"
        + f"""\nacc.compute_region launch(%a = %w) {{
            %p = acc.privatize : () -> !acc.private_type<memref<1xi8>>
            %l = acc.private_local %p : (!acc.private_type<memref<1xi8>>) -> memref<1xi8>
          }} <{{origin = "acc.parallel"}}> {{acc.par_dims = {dims("thread_y")}}}
          return }}"""
    )
    (local,) = find(module.operation, "acc.private_local")
    assert openacc.shared_memory_decision(local).copies == copies


def test_worker_count_from_a_static_extent(private):
    local = private("thread_y", workers="memref.dim %array, %c : memref<?x6xf32>")
    assert openacc.shared_memory_decision(local).copies == 6


def test_policy_decides_what_a_worker_is(private):
    class WorkersOnZ(openacc.MappingPolicy):
        def map(self, level):
            return TZ if level is openacc.ParLevel.WORKER else super().map(level)

    local = private("thread_z", launch=["thread_z"])
    assert openacc.shared_memory_upper_bound_bytes(local) is None
    assert openacc.shared_memory_upper_bound_bytes(local, policy=WorkersOnZ()) == 64
