import pytest
from doc_blocks import pages, run_page


@pytest.mark.parametrize("page", pages(with_flang=True), ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    if "--offload-arch=sm" in page.read_text():
        pytest.importorskip("nvidia.cu13", reason="the page needs the extra [gpu]")
    run_page(page, tmp_path, monkeypatch)
