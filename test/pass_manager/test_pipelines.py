"""Pipeline strings, pass options, and where passes are found."""

import re
import sys
from pathlib import Path

import pytest

from flang_passes import Error
from flang_passes.pass_manager import pipeline
from flang_passes.pass_manager.pass_options import configure, options_text
from flang_passes.pass_manager.pipeline_builder import PipelineBuilder
from flang_passes.pass_manager.registry import Registry, built_in_modules

REGISTRY = Registry([f"{Path(__file__).parents[1]}/Inputs/plugin.py"])
ShowOptions = REGISTRY.find("show-options")


@pytest.fixture
def builder(monkeypatch):
    monkeypatch.setenv("PATH", "")
    return PipelineBuilder(REGISTRY)


@pytest.mark.parametrize(
    "text, field, value",
    [
        ("limit=-3", "limit", -3),
        ("  limit=0x10\n", "limit", 16),
        ("dry-run", "dry_run", True),
        ("dry-run dry-run=0", "dry_run", False),
        ("scale=1e3", "scale", 1000.0),
        ("label=a=b,c", "label", "a=b,c"),
        ('label="a }b" limit=1', "label", "a }b"),
        ("label='say \"a\"'", "label", 'say "a"'),
        ("label={a b}", "label", "a b"),
        ("label=", "label", ""),
        ("names=a,b", "names", ("a", "b")),
        ("names=a names=b", "names", ("a", "b")),
        ('names={a, "b,c", {d e}}', "names", ("a", "b,c", "d e")),
        ("names={a},{b}", "names", ("a", "b")),
        ("names={}", "names", ()),
        ("sizes=1,2", "sizes", (1, 2)),
        ("mode=fast", "mode", "fast"),
    ],
)
def test_options(builder, text, field, value):
    (made,) = builder.from_string(f"builtin.module(show-options{{{text}}})").items
    assert getattr(made, field) == value
    assert configure(ShowOptions, options_text(made)) == made


def test_an_enum_is_named_in_lower_case_with_dashes():
    assert configure(ShowOptions, "device=any-gpu").device.name == "ANY_GPU"


def test_a_dumped_pipeline_reads_back(builder):
    nest = builder.from_string(" any ( func.func(mark ,\n visit {tag='(,)'} ), any() ) ")
    assert builder.from_string(pipeline.text(nest)) == nest
    assert [step.path for step in pipeline.steps(nest)] == [("func.func",)] * 2


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "must be wrapped in its anchor"),
        ("refuse", "must be wrapped in its anchor"),
        ("any(), any()", "must be wrapped in its anchor"),
        ("func.func(mark)", "write 'builtin.module(func.func(...))'"),
        ("any(mark)", "not on 'builtin.module'; write 'builtin.module(func.func(mark))'"),
        ("any(func.func(refuse))", "not on 'func.func'; write 'builtin.module(refuse)'"),
        ("any(any(mark, refuse))", "pass 'refuse' runs on 'builtin.module', not on 'func.func'"),
        ("any(func.fun(mark))", "isolated from above; did you mean 'func.func'?"),
        ("any(fir.do_loop())", "the anchor 'fir.do_loop' is not an op that is isolated"),
        ("any(refuse", "unbalanced '(' at character 4"),
        ("any(refuse))", "unbalanced ')' at character 12"),
        ("any(refuse{)", "unbalanced '{' at character 11"),
        ("any(refuse})", "unbalanced '}' at character 11"),
        ("any(visit{tag='a})", 'unbalanced "\'"'),
        ("any(refuse,)", "expected the name of a pass at character 12"),
        ("any(,refuse)", "expected the name of a pass at character 5"),
        ("any(refuse crash)", "expected ',' or ')' at character 12"),
        ("any(" * 1000, "more than 100 levels"),
        ("any(cuf-aloc-delay)", "pass 'cuf-aloc-delay'; did you mean 'cuf-alloc-delay'?"),
        ("any(canonicalize)", "install Flang 22"),
        ("any(show-options{limt=1})", "has no option 'limt'; did you mean 'limit'?"),
        ("any(refuse{x})", "has no option 'x'; it has: none"),
        ("any(show-options{limit})", "option 'limit' of pass 'show-options': a value is needed"),
        ("any(show-options{sizes=1,x})", "'x' is not an integer"),
        ("any(show-options{dry-run=no})", "'no' is not true or false"),
        ("any(show-options{mode=fest})", "not one of fast, safe; did you mean 'fast'?"),
        ("any(visit)", "pass 'visit' needs the option 'tag'"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_pipeline(builder, text, message):
    with pytest.raises(Error, match=re.escape(message)):
        builder.from_string(text)


def test_each_built_in_pass_has_the_name_of_its_file():
    assert "cuf-alloc-delay" in built_in_modules()
    for name in built_in_modules():
        assert REGISTRY.find(name).name == name


HEAD = "from flang_passes import Pass\nclass A(Pass):\n"
RUN = "    def run(self, op, report): pass\n"


@pytest.mark.parametrize(
    "source, message",
    [
        ("", "has no pass"),
        (HEAD + RUN, "has no pass"),
        (HEAD + "    name = '--a'\n" + RUN, "the name '--a' of A cannot be a flag"),
        (HEAD + "    name = 'a'\n", "A has no 'run' method"),
        (HEAD + "    name = 'a'\n    limit: int = 1\n" + RUN, "put @dataclass(frozen=True) on A"),
        (HEAD + "    name = 'a'\n" + RUN + "class B(A): name = 'a'\n", "of the pass B is taken"),
    ],
)
def test_bad_plugin(tmp_path, source, message):
    (tmp_path / "bad.py").write_text(source)
    with pytest.raises(Error, match=re.escape(message)):
        Registry([str(tmp_path / "bad.py")])


@pytest.mark.parametrize("line, cause", [("def (", "SyntaxError"), ("import no", "No module")])
def test_a_plugin_that_does_not_load_shows_only_its_own_line(tmp_path, line, cause):
    (tmp_path / "bad.py").write_text(f"\n{line}\n")
    with pytest.raises(Error, match="cannot load plugin") as caught:
        Registry([str(tmp_path / "bad.py")])
    trace = caught.value.traceback()
    assert re.findall(r'File ".*/(.*)", line (\d+)', trace) == [("bad.py", "2")]
    assert cause in trace


@pytest.mark.parametrize(
    "target, name", [("their_passes:A", "theirs"), ("their_passes", "cuf-alloc-delay")]
)
def test_entry_points(tmp_path, monkeypatch, target, name):
    (tmp_path / "their_passes.py").write_text(HEAD + f"    name = {name!r}\n" + RUN)
    (info := tmp_path / "their_passes-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: their-passes\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[flang_passes.passes]\nany-name = {target}\n")
    monkeypatch.syspath_prepend(tmp_path)
    registry = Registry()
    assert registry.find(name) is sys.modules.pop("their_passes").A


@pytest.mark.parametrize(
    "body, message",
    [
        ("pass", "Named has no 'passes' method"),
        ("def passes(self): return [Named()]", "pipeline 'named' holds itself"),
        ("def passes(self): return ['cse']", "holds 'cse', which is not an instance of Pass"),
        ("def passes(self): return 1 / 0", "pipeline 'named' raised ZeroDivisionError"),
    ],
)
def test_a_faulty_named_pipeline_is_an_error(tmp_path, body, message):
    (plugin := tmp_path / "plugin.py").write_text(
        "from flang_passes.pass_manager.base import Pipeline\n"
        f"class Named(Pipeline):\n    name = 'named'\n    {body}\n"
    )
    with pytest.raises(Error, match=message):
        PipelineBuilder(Registry([str(plugin)])).from_list("named")
