"""Write the pages of docs/reference/ from the code: `python docs/generate_reference.py`."""

import ast
import enum
import inspect
import re
import textwrap
import typing
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import ludosim
import ludosim.envs
import ludosim.plots
from ludosim.cli.flags import Flag
from ludosim.cli.program import all_commands, program
from ludosim.plumbing.options import Purpose, declared
from ludosim.report.result import Result
from ludosim.rules.presets import PRESETS
from ludosim.rules.rules import Rules, spelled
from ludosim.runs.dry_run import RunEstimate
from ludosim.runs.kinds import kind_names
from ludosim.runs.study import StudyResult

FOLDER = Path(__file__).with_name("reference")
NOTICE = "<!-- Made from the code by docs/generate_reference.py. Edit the docstrings, and run that. -->"
COMMAND_OF = {name: name for name in all_commands() if name in ludosim.__all__} | {"audit_dice": "dice"}
# These mean the same in every command, and are explained once.
COMMON = {flag.name: flag for flag in program().commands["skill"].flags if flag.name != "games"}


def python_page() -> Iterator[str]:
    yield "# Python API"
    yield (
        "These names are public, and keep working in later releases. All other modules and names are private."
        " Most functions have a [command](commands.md) of the same name."
    )
    public = {module: public_names(module) for module in (ludosim, ludosim.plots, ludosim.envs)}
    public[ludosim.envs].pop("Encoding")  # it is ludosim.Encoding
    things = [thing for names in public.values() for thing in names.values()]
    for module, names in public.items():
        yield f"## {module.__name__}"
        if module is not ludosim:
            yield description(module)
        titles = {name: title(f"{module.__name__}.{name}", thing) for name, thing in names.items()}
        yield " · ".join(f"[{name}](#{anchor(titles[name])})" for name in names)
        for name, thing in names.items():
            yield from entry(f"{module.__name__}.{name}", thing)
    yield "## Results"
    yield "Functions return these. Their attributes are public, but their classes are not imported by name."
    for result in [Result, StudyResult, *results_of(things), RunEstimate]:
        yield from entry(result.__name__, result)


def public_names(module: ModuleType) -> dict[str, Any]:
    """Functions first."""
    names = [name for name in module.__all__ if not name.startswith("_")]
    return {name: getattr(module, name) for name in sorted(names, key=lambda name: (name[0].isupper(), name))}


def results_of(things: list[Any]) -> list[type]:
    """The classes that public functions return, and those that these hold, unless they are public too."""
    known = list(things)
    for thing in known:  # it grows as they are found
        if inspect.isfunction(thing):
            hints = [typing.get_type_hints(thing).get("return")]
        else:
            hints = [hint for name, hint in inspect.get_annotations(thing).items() if name in fields(thing)]
        for hint in hints:
            hints += typing.get_args(hint)
            if is_own_class(hint) and hint not in known:
                known.append(hint)
    return known[len(things) :]


def is_own_class(thing: object) -> bool:
    return inspect.isclass(thing) and thing.__module__.startswith("ludosim.")


def title(name: str, thing: Any) -> str:
    return f"class {name}" if inspect.isclass(thing) else name


def anchor(heading: str) -> str:
    return heading.replace(".", "").replace(" ", "-").lower()


def entry(name: str, thing: Any) -> Iterator[str]:
    yield f"### {title(name, thing)}"
    if inspect.isfunction(thing) or name.startswith(("ludosim.envs.", "ludosim.Encoding")):
        yield f"```python\n{call(name, thing)}\n```"
    yield description(thing).partition("\n\nParameters:")[0]
    if command := COMMAND_OF.get(name.removeprefix("ludosim.")):
        yield f"[Options](commands.md#ludosim-{command})"
        own = declared(all_commands()[command].options).items()
        if rows := [(f"`{key}`", each.description) for key, each in own if each.option.flags == ()]:
            yield table(["only in Python" + " and configs" * (command in kind_names()), "meaning"], rows)
    if inspect.isclass(thing):
        if bases := [base.__name__ for base in (StudyResult, Result) if base in thing.__mro__[1:]]:
            yield f"It is a [{bases[0]}](#class-{bases[0].lower()})."
        told = {
            *re.findall(r"`(\w+)`", description(thing)),
            *(name for name, text in fields(thing).items() if text),
        }
        if thing is Rules:
            yield "Its attributes are the [rule fields](fields.md)."
        elif names := ", ".join(f"`{each}`" for each in attribute_names(thing) if each not in told):
            yield textwrap.fill(
                f"{'Further attributes' if told & set(fields(thing)) else 'Attributes'}: {names}.", 110
            )
        if rows := list(members(thing)):
            yield table(["member", "meaning"], rows)


def call(name: str, function: Any) -> str:
    return textwrap.fill(name + parameters(function), 110, subsequent_indent="    ", break_on_hyphens=False)


def parameters(function: Any) -> str:
    """Without annotations, which name private types."""
    shown = [
        each.replace(annotation=each.empty, default=plain_default(each.default))
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    return str(inspect.Signature(shown)).replace("Ellipsis", "...").replace("(/, ", "(")


def plain_default(default: object) -> object:
    if inspect.isfunction(default):
        return ...
    return default.as_posix() if isinstance(default, Path) else default


def description(thing: Any) -> str:
    if not thing.__doc__ or thing.__doc__.startswith(f"{getattr(thing, '__name__', '')}("):
        raise ValueError(f"{thing!r} is public, so it needs a docstring")
    return with_links(inspect.cleandoc(thing.__doc__))


def with_links(text: str) -> str:
    return re.sub(r"docs/((?:[\w-]+/)?([\w-]+)\.md)", r"[\2](../\1)", text)


def attribute_names(kind: type) -> list[str]:
    return [each.name for each in kind] if issubclass(kind, enum.Enum) else list(fields(kind))


def members(kind: type) -> Iterator[tuple[str, str]]:
    """Methods that Gymnasium or PettingZoo define are left to their own documentation."""
    yield from ((f"`{name}`", f"{text[0].upper()}{text[1:]}.") for name, text in fields(kind).items() if text)
    inherited = {name for base in kind.__mro__ if not is_own_class(base) for name in vars(base)}
    for owner in filter(is_own_class, kind.__mro__):
        if owner in (Result, StudyResult) and owner is not kind:
            continue
        for name, member in vars(owner).items():
            if name.startswith("_") or (name in inherited and not member.__doc__):
                continue
            if isinstance(member, property | cached_property):
                yield f"`{name}`", description(member)
            elif inspect.isfunction(member) or isinstance(member, classmethod):
                yield f"`{name}{parameters(getattr(kind, name))}`", description(member)


def fields(kind: type) -> dict[str, str]:
    """The public annotated attributes, each with the comment on its line."""
    source = inspect.getsource(kind)
    lines = source.splitlines()
    (definition,) = ast.parse(source).body
    comments = {
        ast.unparse(node.target): lines[node.lineno - 1].partition("  # ")[2]
        for node in ast.iter_child_nodes(definition)
        if isinstance(node, ast.AnnAssign)
    }
    return {name: with_links(comment) for name, comment in comments.items() if not name.startswith("_")}


def commands_page() -> Iterator[str]:
    yield "# Commands"
    yield (
        "`ludosim COMMAND --help` prints the same text. Results go to standard output, and progress and"
        " warnings to standard error. Unless a command says otherwise, it exits with 0 on success, 1 if an"
        " agent failed, 2 for bad input and 130 after Ctrl-C. SIGTERM and SIGHUP stop it as Ctrl-C does, with"
        " 143 and 129."
    )
    yield (
        "An option is a keyword of the command's function too, with underscores: `--max-rolls` is"
        " `max_rolls`. For a [study](../tasks/run-an-experiment.md#studies) it is also a key of a config,"
        " but for `jobs`, `device`, `out` and `scheduler`. A count may be written as `1e6` or `1_000_000`."
    )
    commands = all_commands()
    by_purpose = {
        own: [name for name in commands if commands[name].options.purpose is own] for own in Purpose
    }
    rows = [(own, " · ".join(f"[{name}](#ludosim-{name})" for name in by_purpose[own])) for own in Purpose]
    yield table(["to", "use"], rows)
    yield "## Common options"
    yield table(["option", "meaning"], [flag_row(flag, {}) for flag in COMMON.values()])
    for names in by_purpose.values():
        for name in names:
            yield from command_section(name, program().commands[name])


def command_section(name: str, command: Any) -> Iterator[str]:
    yield f"## ludosim {name}"
    yield with_links(command.help)
    common = [flag for flag in command.flags if is_common(flag)]
    if rows := [flag_row(flag, command.spellings) for flag in command.flags if flag not in common]:
        yield table(["argument or option", "meaning"], rows)
    if function := next((function for function, own in COMMAND_OF.items() if own == name), None):
        keywords = {*inspect.signature(getattr(ludosim, function)).parameters, "set", "json"}
        extra = ", ".join(f"`{flag.spellings[0]}`" for flag in command.flags if flag.name not in keywords)
        link = f"From Python: [`ludosim.{function}`](python.md#ludosim{function})"
        yield f"{link}, which has no {extra}." if extra else f"{link}."
    if common:
        yield f"Common options: {', '.join(f'`{flag.spellings[0]}`' for flag in common)}."


def is_common(flag: Flag) -> bool:
    return flag.name in COMMON and flag.help({}) == COMMON[flag.name].help({})


def flag_row(flag: Flag, spellings: dict[str, str]) -> tuple[str, str]:
    option, parameter = flag.declared.option, flag.parameter(spellings)
    spelling = parameter.metavar
    if not option.is_argument:
        spelling = f"{' / '.join([*parameter.opts, *parameter.secondary_opts])} {option.placeholder}".strip()
    key = f" In a config it is `{option.key}`." if option.key else ""
    required = " Required." if parameter.required and not option.is_argument else ""
    return f"`{spelling}`", with_links(flag.help(spellings)) + required + key


def fields_page() -> Iterator[str]:
    yield "# Rule fields and presets"
    yield "`ludosim rules` prints the same. [Rules](../formats/rules.md) defines the game in full."
    classic = Rules()
    rows = [
        (f"`{name}`", f"`{spelled(getattr(classic, name))}`", field.description)
        for name, field in Rules.model_fields.items()
    ]
    yield table(["field", "in `classic`", "meaning"], rows)
    rows = [
        (f"`{name}`", summary, " ".join(f"`{field}={spelled(value)}`" for field, value in changes.items()))
        for name, (summary, changes) in PRESETS.items()
    ]
    yield table(["preset", "game", "changes to `classic`"], rows)


def table(headings: list[str], rows: list[tuple[str, str]]) -> str:
    cells = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *cells])


def pages() -> dict[Path, str]:
    made = {"python.md": python_page(), "commands.md": commands_page(), "fields.md": fields_page()}
    return {FOLDER / name: "\n\n".join([NOTICE, *blocks]) + "\n" for name, blocks in made.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="")
