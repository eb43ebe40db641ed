"""`ludosim agents`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ludosim.cli.flags import Json
from ludosim.cli.output import first_paragraph_of, print_json, print_parts
from ludosim.plumbing.errors import AgentError, InputError
from ludosim.plumbing.options import Options, Purpose
from ludosim.report.parts import Paragraph, Table

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    from ludosim.agents.contract import BuiltIn

_HOW_TO_NAME = """Give options as NAME:OPTION=VALUE,OPTION=VALUE. A file's path is an agent too: a .toml of
weights, a .py bot or an executable; so is a command, as in 'cmd:node bot.js'."""


@dataclass
class AgentsFlags(Options):
    """List the built-in and installed agents, with their options."""

    purpose = Purpose.BOTS

    json: Json = False


def agents(flags: AgentsFlags) -> None:
    from ludosim.agents.builtin.registry import BUILT_INS
    from ludosim.agents.loading.loaded import installed_agents

    listed = [_built_in(versions[-1]) for versions in BUILT_INS.values()]
    listed.append(_ludopy())
    taken = [each["name"] for each in listed]
    listed += [_installed(point) for name, point in sorted(installed_agents().items()) if name not in taken]
    if flags.json:
        print_json({"agents": listed})
        return
    options: dict[tuple[str, str], list[str]] = {}
    for each in listed:
        for option in each["options"]:
            default = "" if option["default"] is None else f"={option['default']}"
            options.setdefault((option["name"] + default, option["description"]), []).append(each["name"])
    rows = [
        {"option": option, "of": ", ".join(names), "meaning": meaning}
        for (option, meaning), names in options.items()
    ]
    print_parts(
        [
            Table(listed, {"Agent": "name", "Version": "version", "How it plays": "description"}),
            Table(rows, {"Option": "option", "Of": "of", "Meaning": "meaning"}),
            Paragraph(_HOW_TO_NAME),
        ]
    )


def _built_in(kind: type["BuiltIn"]) -> dict[str, Any]:
    from ludosim.features.move_features import FEATURE_NAMES

    options = [
        _option("FEATURE=NUMBER", None, f"The weight of one of: {', '.join(FEATURE_NAMES)}.")
        if name == "weights"
        else _option(name, None if field.is_required() else field.default, field.description or "")
        for name, field in kind.model_fields.items()
    ]
    return {
        "name": kind.name,
        "version": str(kind.version),
        "description": first_paragraph_of(kind),
        "options": options,
    }


def _ludopy() -> dict[str, Any]:
    from ludosim.agents.loading.ludopy_file import LUDOPY, OPTIONS, LudopyFile

    options = [_option(name, default, meaning) for name, (default, meaning) in OPTIONS.items()]
    return {"name": LUDOPY, "version": "", "description": first_paragraph_of(LudopyFile), "options": options}


def _installed(point: "EntryPoint") -> dict[str, Any]:
    """A broken package is listed as such, and does not hide the others."""
    from ludosim.agents.plugins.worker_pool import in_a_worker

    try:
        description, options = in_a_worker(_description_and_options, point.value)
    except (AgentError, InputError) as error:
        description, options = f"Cannot be loaded: {error}", []
    version = f"{point.dist.name} {point.dist.version}" if point.dist else ""
    return {"name": point.name, "version": version, "description": description, "options": options}


def _description_and_options(target: str) -> tuple[str, list[dict[str, Any]]]:
    from importlib.metadata import EntryPoint

    from ludosim.agents.loading.objects import parameters_of

    try:
        thing = EntryPoint("", target, "").load()
        return first_paragraph_of(thing), [
            _option(name, None if each.default is each.empty else each.default, "")
            for name, each in parameters_of(thing).items()
        ]
    except (Exception, SystemExit) as error:
        raise InputError(repr(error)) from None


def _option(name: str, default: object, description: str) -> dict[str, Any]:
    plain = default if isinstance(default, int | float | None) else str(default)
    return {"name": name, "default": plain, "description": description}
