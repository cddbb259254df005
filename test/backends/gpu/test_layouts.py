"""The runtime's arithmetic on array sections, against sets of bytes."""

import ctypes
import itertools
import random
import shutil
import subprocess

import pytest

from flang_passes.tools.flang.runtime import SOURCES, c_compiler

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
BASE, ELEMENT, SHAPE = 4096, 4, (4, 3, 3)


class Descriptor(ctypes.Structure):
    _fields_ = (
        ("base", ctypes.c_size_t),
        ("element_size", ctypes.c_size_t),
        ("version", ctypes.c_int32),
        ("rank", ctypes.c_uint8),
        ("dimensions", ctypes.c_int64 * 3 * 16),
    )


class Layout(ctypes.Structure):
    _fields_ = (
        ("start", ctypes.c_size_t),
        ("run_bytes", ctypes.c_size_t),
        ("rank", ctypes.c_int),
        ("steps", ctypes.c_size_t * 2 * 15),
    )


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("layout") / "layout.so"
    subprocess.run([*c_compiler(), "-shared", SOURCES / "gpu/layout.c", "-o", path], check=True)
    library = ctypes.CDLL(str(path))
    library.fpy_layout_of.restype = Layout
    library.fpy_run_count.restype = library.fpy_run_start.restype = ctypes.c_size_t
    library.fpy_covers.restype = library.fpy_overlap.restype = ctypes.c_bool
    return library


def random_section(library, draw):
    """The layout of a section of one array, or of a component of it, and its bytes."""
    size = draw.choice([ELEMENT, ELEMENT, 1])
    base, stride, dimensions = BASE + draw.randint(0, ELEMENT - size), ELEMENT, []
    for extent in SHAPE:
        indices = range(extent)[draw.choice([None, None, 1]) :: draw.choice([1, 1, 1, 2, -1])]
        base += indices[0] * stride
        dimensions.append((1, len(indices), indices.step * stride))
        stride *= extent
    draw.shuffle(dimensions)
    bounds = [(draw.choice([0, 0, 0, count - 1]), count - 1) for _, count, _ in dimensions]
    offsets = [
        [index * step for index in range(first, last + 1)]
        for (first, last), (_, _, step) in zip(bounds, dimensions, strict=True)
    ]
    descriptor = Descriptor(base, size, 0, len(SHAPE), tuple(dimensions))
    flat = (ctypes.c_int64 * 6)(*itertools.chain(*bounds))
    layout = library.fpy_layout_of(ctypes.byref(descriptor), flat)
    return layout, {base + sum(each) for each in itertools.product(*offsets, range(size))}


def test_runs_are_the_bytes_of_the_section(library):
    draw = random.Random(1)
    for _ in range(500):
        layout, expected = random_section(library, draw)
        count = library.fpy_run_count(ctypes.byref(layout))
        starts = [
            library.fpy_run_start(ctypes.byref(layout), ctypes.c_size_t(n)) for n in range(count)
        ]
        found = [start + at for start in starts for at in range(layout.run_bytes)]
        assert found == sorted(expected)


def test_covering_and_overlapping(library):
    draw, outcomes = random.Random(2), set()
    sections = [random_section(library, draw) for _ in range(200)]
    for (one, ones), (other, others) in itertools.product(sections, repeat=2):
        pair = ctypes.byref(one), ctypes.byref(other)
        outcome = library.fpy_covers(*pair), library.fpy_overlap(*pair)
        assert outcome == (ones >= others, bool(ones & others))
        outcomes.add(outcome)
    assert len(outcomes) == 3
