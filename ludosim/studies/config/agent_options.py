"""A config's agents, with the options that each variant gives them."""

from collections.abc import Iterable, Sequence

from ludosim.agents.contract import BuiltIn
from ludosim.agents.loading.entries import Entry, load_entries
from ludosim.errors import InputError, located
from ludosim.inputs import folded, one_of
from ludosim.studies.config.variants import Variant


class AgentOptions:
    """An option is written AGENT.OPTION. AGENT is a label, or the part of it before its options."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._names = sorted({name for entry in entries for name in _names(entry)})
        self._loaded: dict[str, Entry] = {}

    def entries_in(self, variant: Variant, entries: Sequence[Entry]) -> tuple[Entry, ...]:
        changed = list(entries)
        for key, value in variant.options:
            agent, _, option = key.rpartition(".")
            with located(key):
                name = agent if agent in self._names else one_of("agent", agent, self._names)
                for index in _named(name, entries):
                    changed[index] = self._with_option(changed[index], option, value)
        return tuple(changed)

    def _with_option(self, entry: Entry, option: str, value: str) -> Entry:
        if isinstance(entry.agent, BuiltIn) and folded(option) in type(entry.agent).model_fields:
            return Entry(entry.label, entry.agent.replace(**{option: value}))
        spec = entry.agent.spec()
        if spec is None or spec.is_command:
            raise InputError(f"{entry.label} takes no options; list it once for each setting instead")
        text = str(spec.with_option(option, value))
        if text not in self._loaded:
            (self._loaded[text],) = load_entries({entry.label: text})
        return Entry(entry.label, self._loaded[text].agent)


def _names(entry: Entry) -> set[str]:
    return {entry.label, entry.label.partition(":")[0]}


def _named(name: str, entries: Sequence[Entry]) -> list[int]:
    """A whole label wins, so that `heuristic` leaves `heuristic:capture=0` beside it alone."""
    exact = [index for index, entry in enumerate(entries) if entry.label == name]
    return exact or [index for index, entry in enumerate(entries) if name in _names(entry)]
