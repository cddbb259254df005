"""Right kernels compute the right values and get no report. Each wrong one gets its own."""

import json

import pytest

GARBAGE = -370086

# The kernel, its blocks and threads, and what it leaves at the start of an array of zeros.
RIGHT = [
    ("number", 1, 70, list(range(70))),
    ("own_bytes", 1, 8, [0x03020100, 0x07060504]),
    ("same_value", 3, 70, [7]),
    ("count", 3, 70, [210]),
    ("across_warps_with_barrier", 2, 64, [t ^ 32 for t in range(64)]),
    ("in_warp_with_syncwarp", 1, 64, [t ^ 16 for t in range(64)]),
    ("in_half_warp", 1, 64, [t ^ 8 for t in range(64)]),
    ("in_named_barrier", 1, 128, [t ^ 32 for t in range(128)]),
    ("lock_with_fence", 3, 40, [120]),
    ("last_block_sums", 2, 1, [42, 21]),
    ("exit_before_barrier", 1, 70, [40] * 40 + [0]),
    ("shuffle_up", 1, 32, [t - 2 if t % 8 >= 2 else t for t in range(32)]),
    ("shuffle_down", 1, 32, [t + 2 if t % 8 < 6 else -1 for t in range(32)]),
    ("shuffle_butterfly", 1, 64, [t ^ 5 for t in range(64)]),
    ("shuffle_index", 1, 32, [t // 8 * 8 + 3 for t in range(32)]),
    ("shuffle_index", 1, 2, [GARBAGE] * 2),
    ("ballot", 1, 40, [-1] * 32 + [7] * 8),
    ("vote_all", 1, 40, [1] * 32 + [0] * 8),
    ("match_any", 1, 4, [3, 3, 12, 12]),
    ("warp_sum", 1, 34, [496] * 32 + [65] * 2),
    ("use_heap", 1, 40, list(range(40))),
]

WRONG = [
    ("increment", 2, 1, "data race: the kernel reads offset 0", "another block writes it"),
    ("different_values", 1, 2, "data race: the kernel writes", "with no barrier between"),
    ("word_and_bytes", 1, 2, "data race: the kernel writes offset 7", "writes it here"),
    ("all_read_one_writes", 1, 64, "data race", "with no barrier between"),
    ("count_and_read", 1, 2, "data race", "atomically writes"),
    ("across_warps_with_syncwarp", 1, 64, "data race", "'shared' (512 bytes of shared memory)"),
    ("in_warp_with_shuffle", 1, 32, "data race", "shared memory"),
    ("across_half_warps", 1, 32, "data race", "shared memory"),
    ("across_named_barriers", 1, 128, "data race", "shared memory"),
    ("lock_without_fence", 2, 1, "data race", "another block"),
    ("two_barriers", 1, 64, "skipped barrier: only 40 of the block's 64", "waits here instead"),
    ("skipped_shuffle", 1, 32, "skipped barrier: only 8 of the block's 32", "warp operation"),
    ("in_named_barrier", 1, 96, "skipped barrier", "it is for 64 threads, and 32 reach it"),
    ("number", 1, 257, "out of bounds: the kernel writes 4 bytes at offset 1024", "(257, 1, 1)"),
    ("copy_beyond", 1, 1, "out of bounds", "1024 bytes of device memory"),
    ("beyond_shared", 1, 129, "out of bounds", "offset 512 of 'shared'"),
    ("beyond_private", 1, 5, "out of bounds", "offset 16 of a private variable of 16 bytes"),
    ("dynamic_shared", 1, 1, "out of bounds", "0 bytes of shared memory"),
    ("misaligned", 1, 1, "misaligned address", "a multiple of 8"),
    ("shared_as_global", 1, 1, "wrong address space", "through address space 1"),
    ("write_constant", 1, 1, "read-only memory", "'word' (3 bytes of constant memory)"),
    ("use_freed_heap", 1, 1, "use after free", "the device's heap"),
    ("assembly", 1, 1, "the simulator cannot run 'pmevent 1;'", "kernel assembly"),
    ("overflow_stack", 1, 1, "the kernel overflows its stack", "kernel overflow_stack"),
]


@pytest.mark.parametrize("option", ["--seed=0", "--seed=1", "--seed=2", "--no-checks", "--report"])
def test_right_kernels(simulate, option):
    done = simulate(
        f"""
        device = Device()
        for name, blocks, threads, expected in {RIGHT}:
            device.launch(name, data := zeros(256), blocks=blocks, threads=threads)
            print(read(data, len(expected)))
        """,
        option,
    )
    assert done.returncode == 0 and "error" not in done.stderr, done.stderr
    results = map(json.loads, done.stdout.splitlines())
    assert [(*case[:3], result) for case, result in zip(RIGHT, results, strict=True)] == RIGHT


@pytest.mark.parametrize(("name", "blocks", "threads", "error", "detail"), WRONG)
def test_wrong_kernel(simulate, name, blocks, threads, error, detail):
    done = simulate(f"Device().launch({name!r}, zeros(256), blocks={blocks}, threads={threads})")
    assert done.returncode == 70
    assert done.stderr.startswith(f"flang-py-sim: error: {error}") and detail in done.stderr


@pytest.mark.parametrize(
    ("program", "error"),
    [
        ("data = ctypes.addressof(host := integers(0))", "host address in a kernel"),
        ("data = 0", "null address"),
        ("data = 0xFFFA5A5AFFFA5A58", "invalid address"),
        ("data -= 4", "out of bounds: the kernel reads 4 bytes at offset -4"),
        ("call('cuMemFree', data); zeros(1)", "use after free"),
        ("call('flang_py_sim_mark', data, 0, 0)", "use after free"),
        ("device = Device(1)", "memory of another device"),
        ("view(data, 1)[0]", "device memory used on the host: the host reads offset 0"),
        (
            "ctypes.memset(device.variable('counter'), 0, 4)",
            "on the host: the host writes offset 0",
        ),
        (
            "call('cuMemFree', both := get('cuMemAllocManaged', 4, 1)); view(both, 1)[0]",
            "use after free: the host reads",
        ),
    ],
)
def test_wrong_address(simulate, program, error):
    done = simulate(
        f"""
        device, data = Device(), zeros(1)
        device.launch("increment", data)
        call("cuCtxSynchronize")
        {program}
        device.launch("increment", data)
        """
    )
    assert done.returncode == 70 and error in done.stderr.splitlines()[0]


def test_no_checks_lets_a_race_pass(simulate):
    done = simulate("Device().launch('different_values', zeros(1), threads=2)", "--no-checks")
    assert (done.returncode, done.stderr) == (0, "")


def test_the_seed_alone_chooses_the_order(simulate):
    program = """
        device, data = Device(), zeros(1)
        print([device.launch("different_values", data, threads=99) or read(data, 1) for _ in "abc"])
    """
    first, again, other = (simulate(program, "--no-checks", f"--seed={n}") for n in (1, 1, 2))
    assert first.stdout == again.stdout != other.stdout


def test_shared_memory_starts_as_garbage(simulate):
    done = simulate("""
        device, data = Device(), zeros(1)
        device.launch("beyond_shared", 0), device.launch("read_shared", data)
        print(*read(data, 1))
    """)
    assert int(done.stdout) == GARBAGE


def test_vprintf(simulate):
    assert simulate("Device().launch('print', 0)").stdout == "50% of 2.58589934592\n"


@pytest.mark.parametrize("checks", ["--checks", "--no-checks"])
def test_report(simulate, checks):
    program = """
        device, data = Device(), zeros(1024)
        call("cuMemcpyHtoD", data, integers(1, 2, 3), 12)
        for _ in range(2):
            device.launch("increment", data, threads=64)
        device.launch("number", data + 4, threads=32)
        device.launch("strided", data, threads=32)
        device.launch("across_warps_with_barrier", data, blocks=2, threads=64)
        read(data, 5)
    """
    rows = [line.split() for line in simulate(program, "--report", checks).stderr.splitlines()]
    assert [" ".join(row) for row in rows if row] == [
        "kernel launches grid block sectors least ratio",
        "increment 2 1x1x1 64x1x1 32 32 1.00",
        "number 1 1x1x1 32x1x1 5 4 1.25",
        "strided 1 1x1x1 32x1x1 32 4 8.00",
        "across_warps_with_barrier 1 2x1x1 64x1x1 16 16 1.00",
        "memory count bytes",
        "allocations 1 4096",
        "copies to device 1 12",
        "copies to host 1 20",
        "copies on device 0 0",
    ]


def test_stand_ins_for_libdevice(simulate):
    done = simulate("""
        import math
        from ctypes import c_double as real

        def value(name, result, *arguments):
            function = getattr(driver, f"sim_nv_{name}")
            function.restype = result
            return function(*arguments)

        assert [value(f"dadd_{m}", real, real(1), real(1e-30)) > 1 for m in ("ru", "rn")] == [1, 0]
        modes = "rn", "rz", "ru", "rd"
        assert [value(f"double2int_{m}", c_int, real(-2.5)) for m in modes] == [-2, -2, -2, -3]
        assert value("double2int_rn", c_int, real(1e30)) == 2**31 - 1
        assert [value("sinpi", real, real(x)) for x in (3, 2.5, -0.5)] == [0, 1, -1]
        assert [value("cospi", real, real(x)) for x in (3, 2.5, 0)] == [-1, 0, 1]
        assert math.isclose(value("erfcx", real, real(200)), 2.820912657212e-3)
        assert value("powi", real, real(2), -3) == 0.125
        assert value("mul24", c_int, 0x1FFFFFF, 5) == -5
    """)
    assert (done.returncode, done.stderr) == (0, "")
