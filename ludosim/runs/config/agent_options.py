"""A config's agents, with the options that each variant gives them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ludosim.agents.contract import BuiltIn
from ludosim.agents.loading.entries import Entry
from ludosim.agents.option_files import OptionFiles
from ludosim.agents.spec import AgentSpec
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded, one_of
from ludosim.runs.config.variants import Variant
from ludosim.runs.plan import AgentLoader
from ludosim.runs.sweep.columns import labels_named, names_of

_FILE = "file"  # as an option of a weights file or of an evaluator from `train`: another in its place


class AgentOptions:
    """An option is written AGENT.OPTION. AGENT is a label, or the part of it before its options."""

    def __init__(self, entries: Iterable[Entry], loader: AgentLoader) -> None:
        self._names = sorted({name for entry in entries for name in names_of(entry.label)})
        self._loader, self._loaded = loader, dict[str, Entry]()

    def entries_in(self, variant: Variant, entries: Sequence[Entry]) -> tuple[Entry, ...]:
        changed = list(entries)
        for key, value in variant.options:
            agent, _, option = key.rpartition(".")
            with located(key):
                name = agent if agent in self._names else one_of("agent", agent, self._names)
                named = labels_named(name, [entry.label for entry in entries])
                changed = [
                    self._with_option(each, option, value) if each.label in named else each
                    for each in changed
                ]
        return tuple(changed)

    def _with_option(self, entry: Entry, option: str, value: str) -> Entry:
        agent, spec = entry.agent, entry.agent.spec()
        if spec is None or spec.is_command:
            raise InputError(f"{entry.label} takes no options; list it once for each setting instead")
        is_file = isinstance(spec.name, Path)
        if isinstance(agent, BuiltIn) and not is_file and folded(option) in type(agent).model_fields:
            given = OptionFiles.of(AgentSpec(spec.name, f"{option}={value}"), self._loader.base).given
            return Entry(entry.label, agent.replace(**given.settings()))
        if is_file and not agent.is_plug_in and folded(option) == _FILE:
            text = spec.text_as(value)
        else:
            text = str(spec.with_option(option, value))
        if text not in self._loaded:
            (self._loaded[text],) = self._loader.load({entry.label: text})
        return Entry(entry.label, self._loaded[text].agent)
