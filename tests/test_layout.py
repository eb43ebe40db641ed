"""The layout: who may import whom, who may print, and where the tests lie."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import ludosim
from ludosim.engine.vector.kernel_cache import _OWN_IMPORT

LAYERS = (
    *("plumbing", "rules", "engine", "stats", "report", "game", "features", "loop", "agents", "gpu", "arena"),
    *("analysis", "learn", "embedding", "runs", "logs", "studies", "envs", "web", "cli"),
)
PACKAGE = Path(ludosim.__file__).parent
SOURCES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path.read_bytes()
    for path in PACKAGE.rglob("*.py")
}


def run_on_import(node):
    """The nodes outside functions and type-checking blocks. Only their imports can reach a kernel."""
    yield node
    for child in ast.iter_child_nodes(node):
        for_types = isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"
        if not (for_types or isinstance(child, ast.FunctionDef)):
            yield from run_on_import(child)


def own_imports(module, walk=ast.walk):
    names = []
    for node in walk(ast.parse(SOURCES[module])):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            inside = (f"{node.module}.{alias.name}" for alias in node.names)
            names += [node.module, *(name for name in inside if name in SOURCES)]
        elif isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
    return {name for name in names if name.split(".")[0] == "ludosim"}


def layer(module):
    """The package's public faces come last."""
    part = f"{module}.__init__".split(".")[1]
    if part in ("__init__", "__main__", "plots"):
        return len(LAYERS)
    return LAYERS.index(part)


def test_imports_point_up_the_layout_only():
    imports = [(module, imported) for module in SOURCES for imported in own_imports(module)]
    assert imports
    upwards = [pair for pair in imports if layer(pair[1]) > layer(pair[0])]
    # The commands call the public functions, and kinds.py lists the folders of the studies.
    assert [
        pair for pair in upwards if not (pair[0].startswith("ludosim.cli.") and pair[1] == "ludosim")
    ] == [("ludosim.runs.kinds", "ludosim.studies")]


def test_there_is_no_circle_of_imports():
    """Imports inside functions, and those only for types, count too."""
    order = TopologicalSorter({module: own_imports(module) for module in SOURCES}).static_order()
    assert set(order) >= set(SOURCES)


PRINTING = {"print", "Console", "sys.stdout.write", "sys.stderr.write"}
EXITING = {"exit", "sys.exit", "os._exit", "SystemExit"}


def prints_or_exits(source):
    nodes = list(ast.walk(ast.parse(source)))
    used = [node.func for node in nodes if isinstance(node, ast.Call)]
    used += [node.exc for node in nodes if isinstance(node, ast.Raise) and node.exc]
    return bool(set(map(ast.unparse, used)) & (PRINTING | EXITING))


@pytest.mark.slow
def test_only_the_commands_print_or_exit():
    found = {module for module, source in SOURCES.items() if prints_or_exits(source)}
    assert "ludosim.cli.main" in found
    # progress.py draws the bar, notices.py explains a wait, and terminal.py writes to a given file.
    assert {module for module in found if not module.startswith("ludosim.cli.")} == {
        "ludosim.plumbing.notices",
        "ludosim.plumbing.progress",
        "ludosim.report.terminal",
    }


PUBLIC_IN_NUMBA = {"numba", "numba.types", "numba.typeof", "numba.extending.is_jitted"}
DISPATCHER_PRIVATES = {"overloads", "targetctx", "targetoptions", "typingctx", "fndesc"}


def private_uses_of_numba(source):
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
    imported = {name for name in names if name.split(".")[0] in ("numba", "llvmlite")} - PUBLIC_IN_NUMBA
    reached = re.findall(r"\bnumba\.(?:core|np|cpython|extending\.|_[a-z])", source.decode())
    return imported | set(reached) | DISPATCHER_PRIVATES.intersection(re.findall(r"\w+", source.decode()))


@pytest.mark.slow
def test_only_one_folder_uses_the_private_parts_of_numba():
    found = {module.rpartition(".")[0] for module, source in SOURCES.items() if private_uses_of_numba(source)}
    assert found == {"ludosim.engine.vector"}


def test_the_tests_mirror_the_source():
    tests = Path(__file__).parent
    folders = {path.parent.relative_to(tests) for path in tests.rglob("test_*.py")}
    assert {folder.name for folder in folders if not (PACKAGE / folder).is_dir()} == {"examples", "release"}


def test_the_cache_key_sees_every_import_that_a_kernel_stands_on():
    reached = [
        module
        for module, source in SOURCES.items()
        if re.search(rb"\n@(quick_)?kernel|entry_point\(", source)
    ]
    assert "ludosim.loop.advance" in reached
    for module in reached:
        hashed = {name.decode() for name in _OWN_IMPORT.findall(SOURCES[module])}
        imported = own_imports(module, run_on_import)
        assert imported == hashed <= set(SOURCES), f"{module}: write `from ludosim.a.b import x`"
        reached += hashed.difference(reached)


def test_help_loads_no_heavy_library(new_python):
    code = """
import sys
from ludosim.cli.program import program
program()(["--help"], standalone_mode=False)
print("loaded:", *{"numba", "numpy", "pandas", "pydantic", "scipy", "matplotlib"} & set(sys.modules))
"""
    assert new_python(code).endswith("loaded:")


@pytest.mark.slow
@pytest.mark.parametrize("line", ["match fast mixed --games 8", "compare heuristic random"])
def test_a_quick_command_does_not_wait_for_pandas(new_python, line):
    code = f"""
import sys
from ludosim.cli.program import program
program()({line!r}.split() + ["--seed", "1"], standalone_mode=False)
print("pandas" in sys.modules)
"""
    assert new_python(code).endswith("False")


def test_every_public_name_can_be_imported():
    assert [name for name in ludosim.__all__ if not hasattr(ludosim, name)] == []
