"""Which entries a module can hold, and what their user should know."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ludosim.agents.builtin.expectimax import AnyExpectimax
from ludosim.agents.builtin.responder import Responder
from ludosim.agents.contract import Agent
from ludosim.agents.first_use import as_learned
from ludosim.agents.loading.entries import Entry, prepare_entries
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import MAX_FILE_BYTES, read_text
from ludosim.rules.in_commands import rules_in_command
from ludosim.rules.rules import Rules

_MOST_AGENTS = 200


def embeddable_entries(given: object, rules: Rules) -> tuple[Entry, ...]:
    entries = prepare_entries(given, None, None)  # This runs none of a user's code.
    if not 1 <= len(entries) <= _MOST_AGENTS:
        raise InputError(f"give from 1 to {_MOST_AGENTS} agents, not {len(entries)}")
    labels = [entry.label for entry in entries]
    for label, agent in entries:
        if f"{label}#2" in labels:
            raise InputError(f"two agents have the label {label}, by which an app must name one; label each")
        _check_embeddable(label, agent, rules)
    return entries


def _check_embeddable(label: str, agent: Agent, rules: Rules) -> None:
    if isinstance(agent, Responder):
        raise InputError(f"{label} cannot be embedded, since it is a response; train it without `against`")
    if agent.is_plug_in or (agent.asks(rules) and not isinstance(agent, AnyExpectimax)):
        what = "a plug-in" if agent.is_plug_in else f"{agent.spec()}, whose code the module lacks"
        raise InputError(
            f"{label} cannot be embedded, since it is {what}. Name heuristic, expectimax, a baseline agent, "
            "or a file from `tune`, `ladder`, `train` or `imitate`, which can copy any agent's style"
        )
    with located(label):
        agent.check_suits(rules)


def warnings_about(entries: tuple[Entry, ...], rules: Rules) -> Iterator[str]:
    for entry in entries:
        yield from entry.warnings(rules)
        label, agent = entry
        if (own := _rules_of_its_ladder(agent)) and as_learned(own) != as_learned(rules):
            yield f"{label} is a level for the rules '{own}', so its win rate does not hold under '{rules}'."


def _rules_of_its_ladder(agent: Agent) -> Rules | None:
    """A level names them only in a comment, which a person may have changed."""
    spec = agent.spec()
    if spec and isinstance(spec.name, Path) and spec.name.suffix.lower() == ".toml":
        with suppress(InputError):
            return rules_in_command(read_text(spec.name, MAX_FILE_BYTES), "ladder")
    return None
