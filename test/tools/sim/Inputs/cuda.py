"""The driver API for the tests' small programs, which run under flang-py-sim."""

import ctypes
import os
from ctypes import byref, c_char_p, c_int, c_uint64

driver = ctypes.CDLL("libcuda.so.1")
NON_BLOCKING = 1


def status(name, *arguments):
    """The name of a call's result, without its prefix."""
    function = getattr(driver, f"{name}_v2", None) or getattr(driver, name)
    code = function(*(c_uint64(x) if isinstance(x, int) else x for x in arguments))
    text = c_char_p()
    driver.cuGetErrorName(code, byref(text))
    return text.value.decode().removeprefix("CUDA_").removeprefix("ERROR_")


def call(name, *arguments):
    assert (result := status(name, *arguments)) == "SUCCESS", f"{name}: {result}"


def get(name, *arguments):
    """For the calls whose first argument is their result."""
    result = c_uint64()
    call(name, byref(result), *arguments)
    return result.value


def image():
    with open(os.environ["IMAGE"], "rb") as file:
        return file.read()


def integers(*values):
    return (c_int * len(values))(*values)


def view(address, count):
    return (c_int * count).from_address(address)


class Device:
    """It becomes the current one."""

    def __init__(self, number=0):
        call("cuInit", 0)
        self.context = get("cuDevicePrimaryCtxRetain", number)
        call("cuCtxSetCurrent", self.context)
        self._image = image()
        self.module = get("cuModuleLoadData", self._image)

    def function(self, name):
        return get("cuModuleGetFunction", self.module, name.encode())

    def variable(self, name):
        return get("cuModuleGetGlobal", 0, self.module, name.encode())

    def try_launch(self, name, *values, blocks=1, threads=1, shared=0, stream=0):
        values = [c_uint64(x) if isinstance(x, int) else x for x in values]
        pointers = (c_uint64 * len(values))(*map(ctypes.addressof, values))
        sizes = blocks, 1, 1, threads, 1, 1, shared
        return status("cuLaunchKernel", self.function(name), *sizes, stream, pointers, 0)

    def launch(self, *arguments, **options):
        assert self.try_launch(*arguments, **options) == "SUCCESS"


def zeros(count):
    address = get("cuMemAlloc", 4 * count)
    call("cuMemsetD32", address, 0, count)
    call("cuStreamSynchronize", 0)
    return address


def read(address, count):
    values = (c_int * count)()
    call("cuMemcpyDtoH", values, address, 4 * count)
    return list(values)
