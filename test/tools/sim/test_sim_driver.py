"""The simulated driver is as strict as a real one, and does its work as late as one may."""

import pytest


@pytest.fixture
def check(simulate):
    def run(program, *options):
        done = simulate(program, *options)
        assert (done.returncode, done.stderr) == (0, "")

    return run


def test_contexts(check):
    check("""
        import threading
        result, active = byref(c_uint64()), c_int()
        assert status("cuDeviceGetCount", result) == "NOT_INITIALIZED"
        call("cuInit", 0)
        assert get("cuDeviceGetCount") == 2
        assert status("cuDevicePrimaryCtxRetain", result, 2) == "INVALID_DEVICE"
        assert status("cuMemAlloc", result, 4) == "INVALID_CONTEXT"
        Device(1)
        for number in 0, 1:
            call("cuDevicePrimaryCtxGetState", number, result, byref(active))
            assert active.value == number
        elsewhere = []
        thread = threading.Thread(target=lambda: elsewhere.append(status("cuCtxSynchronize")))
        thread.start(), thread.join()
        assert elsewhere == ["INVALID_CONTEXT"]
        data = zeros(1)
        call("cuDevicePrimaryCtxRelease", 1)
        assert status("cuCtxSynchronize") == "CONTEXT_IS_DESTROYED"
        Device(1)
        assert status("cuMemFree", data) == "INVALID_VALUE"
    """)


def test_no_device(check):
    check("assert status('cuInit', 0) == 'NO_DEVICE'", "--devices=0")


@pytest.mark.parametrize("arch", ["sm_80", "sm_100"])
def test_images(check, arch):
    program = """
        call("cuInit", 0)
        call("cuCtxSetCurrent", get("cuDevicePrimaryCtxRetain", 0))
        assert status("cuModuleLoadData", byref(c_uint64()), image()) == "NO_BINARY_FOR_GPU"
        assert status("cuModuleLoadData", byref(c_uint64()), bytes(64)) == "INVALID_IMAGE"
    """
    check(program, f"--arch={arch}")


def test_launches(check):
    check("""
        device, data = Device(), zeros(1024)
        for sizes in dict(threads=1025), dict(threads=0), dict(blocks=2**31), dict(shared=49153):
            assert device.try_launch("number", data, **sizes) == "INVALID_VALUE"
        call("cuFuncSetAttribute", device.function("dynamic_shared"), 8, 100000)
        device.launch("dynamic_shared", data, threads=1024, shared=100000)
        arguments = ctypes.c_int8(-2), (c_uint64 * 2)(1, 44), data
        assert device.try_launch("by_value", *arguments, threads=33) == "INVALID_VALUE"
        device.launch("by_value", *arguments)
        arguments[1][1] = 0
        assert read(data, 1) == [42]
        assert status("cuModuleGetFunction", byref(c_uint64()), device.module, b"x") == "NOT_FOUND"
        Device(1)
        assert device.try_launch("number", data) == "INVALID_HANDLE"
    """)


def test_function_attributes(check):
    check("""
        device = Device()
        function, shared_size, registers = device.function("in_half_warp"), 1, 4
        assert get("cuFuncGetAttribute", shared_size, function) == 512
        assert 4 <= get("cuFuncGetAttribute", registers, function) <= 32
        blocks = lambda *size: get("cuOccupancyMaxActiveBlocksPerMultiprocessor", function, *size)
        assert [blocks(32, 0), blocks(256, 0), blocks(256, 40000)] == [32, 8, 5]
    """)


def test_a_trap_fails_all_later_calls_of_its_context(check):
    check("""
        Device().launch("trap", 0, threads=64)
        assert status("cuCtxSynchronize") == "LAUNCH_FAILED"
        assert status("cuMemAlloc", byref(c_uint64()), 4) == "LAUNCH_FAILED"
        Device(1).launch("number", data := zeros(2), threads=2)
        assert read(data, 2) == [0, 1]
    """)


@pytest.mark.parametrize("checks", ["--checks", "--no-checks"])
def test_memory(check, checks):
    program = """
        Device()
        data, host = get("cuMemAlloc", 8), integers(1, 2, 3)
        assert read(data, 2) == [-370086] * 2
        assert status("cuMemAlloc", byref(c_uint64()), 0) == "INVALID_VALUE"
        assert status("cuMemAlloc", byref(c_uint64()), 2**40) == "OUT_OF_MEMORY"
        assert status("cuMemcpyHtoD", data, host, 12) == "INVALID_VALUE"
        assert status("cuMemcpyHtoD", host, host, 4) == "INVALID_VALUE"
        assert status("cuMemcpyDtoH", data, data, 4) == "INVALID_VALUE"
        assert get("cuPointerGetAttribute", 2, data + 7) == 2
        assert status("cuPointerGetAttribute", byref(c_uint64()), 2, host) == "INVALID_VALUE"
        call("cuMemsetD8", data, 0, 8)
        for name in 0, b"reused":
            call("flang_py_sim_mark", data, name, 0)
        assert read(data, 2) == [-370086] * 2
        assert status("cuMemFree", data + 4) == status("cuMemFreeHost", data) == "INVALID_VALUE"
        assert [status("cuMemFree", data) for _ in range(2)] == ["SUCCESS", "INVALID_VALUE"]
    """
    check(program, checks)


def test_copy_in_two_dimensions(check):
    check("""
        Device()
        data, host = zeros(4), integers(*range(9))
        source = 4, 1, 1, ctypes.addressof(host), 0, 0, 12
        call("cuMemcpy2D", (c_uint64 * 16)(*source, 0, 0, 2, 0, data, 0, 8, 8, 2))
        assert read(data, 4) == [4, 5, 7, 8]
        too_high = (c_uint64 * 16)(*source, 0, 1, 2, 0, data, 0, 8, 8, 2)
        assert status("cuMemcpy2D", too_high) == "INVALID_VALUE"
    """)


def test_each_device_has_its_own_variables_and_memory(check):
    check("""
        first, there = Device(0), zeros(1)
        second, here = Device(1), zeros(1)
        call("cuMemcpyHtoD", second.variable("table"), integers(2), 4)
        second.launch("use_variables", 0)
        assert [read(each.variable("counter"), 1) for each in (first, second)] == [[40], [42]]
        call("cuCtxEnablePeerAccess", first.context, 0)
        second.launch("increment", there)
        call("cuMemcpyPeer", here, second.context, there, first.context, 4)
        assert read(here, 1) == [1]
    """)


def test_work_waits_until_something_waits_for_it(check):
    check("""
        device, data = Device(), get("cuMemAllocManaged", 8, 1)
        seen = view(data, 2)
        seen[:] = 0, 0
        one, other = (get("cuStreamCreate", NON_BLOCKING) for _ in range(2))
        device.launch("increment", data, stream=one)
        call("cuEventRecord", event := get("cuEventCreate", 0), one)
        device.launch("increment", data + 4, stream=one)
        call("cuStreamSynchronize", other), call("cuStreamSynchronize", 0)
        assert seen[:] == [0, 0]
        call("cuStreamWaitEvent", other, event, 0), call("cuEventDestroy", event)
        call("cuStreamSynchronize", other)
        assert seen[:] == [1, 0]
        assert [status("cuStreamQuery", one) for _ in range(2)] == ["NOT_READY", "SUCCESS"]
        assert seen[:] == [1, 1]
        call("cuStreamDestroy", one)
        assert status("cuStreamQuery", one) == status("cuEventQuery", event) == "INVALID_HANDLE"
    """)


def test_the_null_stream_and_blocking_streams_wait_for_each_other(check):
    check("""
        device, data, stream = Device(), zeros(1), get("cuStreamCreate", 0)
        start, end = get("cuEventCreate", 0), get("cuEventCreate", 0)
        call("cuEventRecord", start, 0)
        call("cuMemcpyHtoD", data, integers(6), 4)
        device.launch("increment", data, stream=stream)
        call("cuEventRecord", end, stream)
        time = ctypes.c_float()
        assert status("cuEventElapsedTime", byref(time), start, end) == "NOT_READY"
        assert read(data, 1) == [7]
        call("cuEventElapsedTime", byref(time), start, end)
        assert time.value > 0
    """)


def test_when_copies_use_the_hosts_memory(check):
    check("""
        Device()
        data, stream = zeros(3), get("cuStreamCreate", NON_BLOCKING)
        pageable, pinned, back = integers(1), view(get("cuMemHostAlloc", 4, 0), 1), integers(0)
        call("cuMemcpyHtoDAsync", data, pageable, 4, stream)
        call("cuMemcpyHtoDAsync", data + 4, pinned, 4, stream)
        call("cuMemcpyDtoHAsync", back, data, 4, stream)
        call("cuMemcpyHtoDAsync", data + 8, back, 4, stream)
        pageable[0] = pinned[0] = 2
        assert back[0] == 0
        call("cuStreamSynchronize", stream)
        assert read(data, 3) == [1, 2, 1]
    """)
