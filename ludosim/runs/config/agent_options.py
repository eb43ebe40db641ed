"""A config's agents, with the options that each variant gives them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ludosim.agents.contract import BuiltIn
from ludosim.agents.loading.entries import Entry, Unloaded, prepare_entries, with_code_loaded
from ludosim.agents.option_files import OptionFiles
from ludosim.agents.spec import AgentSpec
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded, one_of
from ludosim.runs.config.variants import Variant
from ludosim.runs.plan import AgentLoader
from ludosim.runs.sweep.columns import agents_swept_by, labels_named, names_of

_FILE = "file"  # as an option of a weights file or of an evaluator from `train`: another in its place


class AgentOptions:
    """An option is written AGENT.OPTION. AGENT is a label, or the part of it before its options."""

    def __init__(self, variants: Iterable[Variant], loader: AgentLoader) -> None:
        self._keys = {key for variant in variants for key, _ in variant.options}
        self._loader, self._names, self._loaded = loader, set[str](), dict[tuple[str, str], Entry]()

    def prepare(self, given: object) -> tuple[Entry, ...]:
        """Return a line-up for `entries_in`. A bot that variants give options to is loaded only with them."""
        entries = prepare_entries(given, self._loader.base, self._loader.versions)
        labels = [entry.label for entry in entries]
        self._names.update(*map(names_of, labels))
        varied = {label for key in self._keys for label in agents_swept_by(key, labels)}
        return tuple(entry if entry.label in varied else with_code_loaded(entry) for entry in entries)

    def entries_in(self, variant: Variant, entries: Sequence[Entry]) -> tuple[Entry, ...]:
        """Call this once every line-up is prepared, since a key may name an agent of any of them."""
        settings: dict[str, dict[str, str]] = {entry.label: {} for entry in entries}
        for key, value in variant.options:
            agent = key.rpartition(".")[0]
            with located(key):
                name = agent if agent in self._names else one_of("agent", agent, sorted(self._names))
            for label in labels_named(name, list(settings)):
                settings[label][key] = value
        return tuple(self._with_settings(entry, settings[entry.label]) for entry in entries)

    def _with_settings(self, entry: Entry, settings: Mapping[str, str]) -> Entry:
        if not isinstance(entry.agent, Unloaded):
            for key, value in settings.items():
                with located(key):
                    entry = self._with_option(entry, key.rpartition(".")[2], value)
            return entry
        spec = entry.agent.spec()
        for key, value in settings.items():
            spec = spec.with_option(key.rpartition(".")[2], value)
        with located(", ".join(settings) or entry.label):
            return self._load(entry.label, str(spec))

    def _with_option(self, entry: Entry, option: str, value: str) -> Entry:
        agent, spec = entry.agent, entry.agent.spec()
        if spec is None or spec.is_command:
            raise InputError(f"{entry.label} takes no options; list it once for each setting instead")
        is_file = isinstance(spec.name, Path)
        if isinstance(agent, BuiltIn) and not is_file and folded(option) in type(agent).model_fields:
            given = OptionFiles.of(AgentSpec(spec.name).with_option(option, value), self._loader.base).given
            return Entry(entry.label, agent.replace(**given.settings()))
        if is_file and not agent.is_plug_in and folded(option) == _FILE:
            return self._load(entry.label, spec.text_as(value))
        return self._load(entry.label, str(spec.with_option(option, value)))

    def _load(self, label: str, text: str) -> Entry:
        if (label, text) not in self._loaded:
            (self._loaded[label, text],) = self._loader.load({label: text})
        return self._loaded[label, text]
