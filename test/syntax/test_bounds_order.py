"""The library reads the generic `acc.bounds` of version 0.1 on request, and warns otherwise."""

from pathlib import Path

import pytest

from flang_passes import parse_file, to_text

PRINTED = Path(__file__).parent.parent / "syntax" / "Inputs" / "version-0.1"


@pytest.mark.filterwarnings("error")
def test_the_old_order_is_read_on_request():
    migrated = parse_file(PRINTED / "main-generic.mlir", source_extent_last=True)
    assert to_text(migrated) == to_text(parse_file(PRINTED / "main-custom.mlir"))


def test_what_looks_like_the_old_order_gives_a_warning():
    with pytest.warns(UserWarning, match=r"main-generic.mlir:\d+:\d+: warning: 'acc.bounds'"):
        parse_file(PRINTED / "main-generic.mlir")
