import pytest
from doc_blocks import pages, run_page


@pytest.mark.parametrize("page", pages(with_flang=False), ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    run_page(page, tmp_path, monkeypatch)
