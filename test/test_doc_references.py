"""What the docs refer to exists: pages, headings, tests, and each pass with its options."""

import re
from dataclasses import MISSING
from functools import cache

import pytest
from doc_blocks import ROOT

from flang_passes.pass_manager.pass_options import fields, value_text
from flang_passes.pass_manager.registry import Registry, built_in_modules

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@cache
def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```$", "", page.read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub("`.*?`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


@each_page
def test_named_tests_exist(page):
    paths = re.findall(r"`(test/[\w./-]+)`", prose(page))
    cells = re.findall(r"(?m)^\|.*\|([^|]*)\|$", prose(page)) if page.stem == "passes" else []
    names = re.findall(r"`(?!test/)([\w/-]+\.(?:mlir|f90|py))`", " ".join(cells))
    missing = [path for path in paths if not (ROOT / path).exists()]
    assert missing + [name for name in names if not any(ROOT.glob(f"test/**/{name}"))] == []


def test_pages_that_the_code_names_exist():
    sources = [*ROOT.glob("flang_passes/**/*.py*"), *ROOT.glob("tools/**/*.py")]
    text = "".join(path.read_text() for path in sources if path.suffix != ".pyc")
    assert [
        path for path in re.findall(r"docs/[\w/-]+\.md", text) if not (ROOT / path).exists()
    ] == []


def default_text(field):
    """Empty if there is none, or it is an empty string or list."""
    has_none = field.default is MISSING or field.default in ("", (), None)
    return "" if has_none else value_text(field.default)


@pytest.mark.parametrize("name", sorted(built_in_modules()))
def test_a_pass_has_one_section_with_its_options(name):
    sections = [part for page in PAGES for part in prose(page).split("\n## ")[1:]]
    own = [section for section in sections if section.startswith(f"{name}\n")]
    assert len(own) == 1, f"one page must have the heading '## {name}'"
    tables = re.findall(r"(?m)^\| Option \| Default \|.*\n.*\n((?:\|.*\n)+)", own[0])
    rows = re.findall(r"(?m)^\| `([\w-]+)` \|([^|]*)\|", "".join(tables))
    assert {option: default.strip(" `") for option, default in rows} == {
        option: default_text(field) for option, field in fields(Registry().find(name)).items()
    }
