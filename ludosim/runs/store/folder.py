"""Choosing a run folder, making sure that it holds the same experiment, and locking it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from itertools import count, starmap
from pathlib import Path
from typing import Any, NamedTuple

from ludosim.agents.builtin.registry import BUILT_INS, newest_versions
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture
from ludosim.arena.match import Match
from ludosim.arena.tally import Tally
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.notices import log
from ludosim.plumbing.options import declared
from ludosim.plumbing.storage import explaining_write_errors, is_unused, locked_folder
from ludosim.rules.rules import Rules
from ludosim.runs.config.files import config_from, naming_keys
from ludosim.runs.config.keys import Config
from ludosim.runs.config.tables import as_table, names_by_key
from ludosim.runs.kind import own_play, plan_experiment
from ludosim.runs.plan import Key, Plan
from ludosim.runs.store.agent_files import changed_shipped_weights
from ludosim.runs.store.chunks import Span, chunk_stores
from ludosim.runs.store.describing import describe_match, manifest_of
from ludosim.runs.store.format_1 import why_not_playable
from ludosim.runs.store.manifest import (
    DECISIVE_KEYS,
    MANIFEST,
    Manifest,
    StoredMatch,
    read_manifest,
    write_manifest,
)

_DEFAULT_RULES = Rules().model_dump(mode="json")


class FolderOccupied(InputError):
    """The folder holds something else."""


class _FolderOutdated(FolderOccupied):
    """This version of ludosim cannot play as the folder began."""


class Destination(NamedTuple):
    folder: Path
    plan: Plan
    manifest: Manifest
    resumed: bool


def choose_folder(config: Config, source: Path | None) -> Destination:
    """Take `out`, or the first of runs/NAME, runs/NAME-2, ... that is free or holds this experiment.

    `source` is the config's file, if it has one: paths start from its folder, and NAME is its name.
    Nothing is written yet.
    """
    base, name = (source.parent, source.stem) if source else (Path(), config.kind)
    numbered = (Path("runs", name if number == 1 else f"{name}-{number}") for number in count(1))
    drawn, out = config.seed is None, Path(config.out) if config.out else None

    @cache  # planning can be slow, and most folders ask for the same plan
    def plan_with(seed: int | None, *versions: tuple[str, int]) -> Plan:
        with naming_keys(config, source) if source else nullcontext():
            return plan_experiment(config.replace(seed=seed), base, dict(versions))

    def resume(folder: Path, old: Manifest) -> Destination:
        """A folder keeps the seed that it drew, its agents' versions and its choice of matches."""
        if why := why_not_playable(old):
            raise _FolderOutdated(
                f"{folder} cannot be resumed: {why}. It is left alone, and still opens and reports"
            )
        seed = old.seed if drawn and old.seed_drawn else config.seed
        versions = dict.fromkeys(BUILT_INS, 1) | old.agent_versions
        try:
            plan = _with_matches_of(old, plan_with(seed, *versions.items()), base)
        except InputError as error:
            if versions == newest_versions():
                raise
            raise _FolderOutdated(
                f"{folder} began with other versions of the built-in agents, and is left alone: {error}"
            ) from None
        return _continue_experiment(Destination(folder, plan, manifest_of(plan, drawn), True), old)

    for folder in [out] if out else numbered:
        try:
            with explaining_write_errors(folder):
                old = _existing_manifest(folder)
            if old:
                return resume(folder, old)
        except FolderOccupied as refusal:
            if out:
                raise
            if isinstance(refusal, _FolderOutdated):
                log.info(str(refusal))
        else:
            plan = plan_with(config.seed, *newest_versions().items())
            return Destination(folder, plan, manifest_of(plan, drawn), False)
    raise AssertionError("there is no end of numbers")


def _with_matches_of(old: Manifest, plan: Plan, base: Path) -> Plan:
    """Leave out what only a later version plans for the folder's config, such as a new rule in a survey."""
    keys = [Key(match.variant, match.match) for match in old.matches]
    if old.kind == plan.config.kind and plan.matches.keys() > set(keys):
        with suppress(InputError):
            config = config_from(old.config).replace(jobs=plan.config.jobs)
            if plan_experiment(config, base, plan.agent_versions).matches.keys() == plan.matches.keys():
                return plan._replace(matches={key: plan.matches[key] for key in keys})
    return plan


def _changed_option(old: Config, new: Config) -> str | None:
    """Any option may sway a study that decides as it plays. The matches show the seed and the rules."""
    was, now = as_table(old), as_table(new)
    for key, name in names_by_key(type(new)).items():
        is_fixed = name not in ("seed", "rules") and not declared(type(new))[name].option.may_change
        if is_fixed and was[key] != now[key]:
            return name
    return None


def _existing_manifest(folder: Path) -> Manifest | None:
    """None if the folder is free."""
    if (folder / MANIFEST).exists():
        try:
            return read_manifest(folder)
        except InputError as error:
            raise FolderOccupied(str(error)) from None
    if not is_unused(folder, MANIFEST):
        raise FolderOccupied(
            f"{folder} holds something other than a run, and is left alone; choose another `out`"
        )
    return None


def _continue_experiment(destination: Destination, old: Manifest | None) -> Destination:
    if not old:
        return destination
    if words := _difference(old, destination):
        raise FolderOccupied(
            f"{destination.folder} holds another experiment, with {words}, and is left alone; "
            "choose another `out`"
        )
    for was, now in zip(old.matches, destination.manifest.matches, strict=False):
        now.rules = was.rules  # The saved chunks' checksums cover the rules as they were first spelled.
        now.warnings = tuple(dict.fromkeys([*was.warnings, *now.warnings]))
    return destination


def _difference(old: Manifest, destination: Destination) -> str | None:
    """Why the games of `old` are not those of the destination, in a few words."""
    new, plan = destination.manifest, destination.plan
    release = f"ludosim {old.versions.ludosim}"
    if old.versions.behaviour != new.versions.behaviour:
        return f"the game behaviour of {release}"
    if old.kind != new.kind:
        return f"the kind {old.kind}"
    if plan.later_stages or own_play(plan.config) or _stopped_early(old):
        if name := _changed_option(config_from(old.config), plan.config):
            return f"other settings (`{name}`)"
    elif len(old.matches) != len(new.matches):
        return "other variants or line-ups"
    if changed_shipped_weights(old.shipped_weights):
        return f"the built-in weights of {release}"
    # Of a run in stages, only the matches that both have reached are compared.
    pairs = [(_decisive(was), _decisive(now)) for was, now in zip(old.matches, new.matches, strict=False)]
    for key, words in DECISIVE_KEYS.items():
        for was, now in pairs:
            if was.get(key) == now.get(key):
                continue
            if key == "agents":
                return _changed_agent(was[key], now[key], release) or words
            return (_changed_files(old, new) or words) if key == "files" else words
    return _changed_files(old, new)


def _stopped_early(old: Manifest) -> bool:
    return own_play(config_from(old.config)) is not None


def _decisive(match: StoredMatch) -> dict[str, Any]:
    """A rule field that is newer than the folder has its default."""
    return match.decisive() | {"rules": _DEFAULT_RULES | match.rules}


def _changed_agent(old: Mapping[str, str], new: Mapping[str, str], release: str) -> str | None:
    for label, identity in old.items():
        if new.get(label, identity) != identity:
            return f"other agents ({label} was {identity} in {release}, and is now {new[label]})"
    return None


def _changed_files(old: Manifest, new: Manifest) -> str | None:
    """A file that an option names counts only if a finished run saw it stay the same.

    The bot may write to any other such file, so its play is checked instead, on a saved chunk.
    """
    steady = {file.name for file in old.files if old.finished and not file.changed}
    changed = {
        name
        for was, now in zip(old.matches, new.matches, strict=False)
        for label, hashes in was.files.items()
        for name, digest in hashes.items()
        if now.files.get(label, {}).get(name) != digest
        and (name in steady or name not in was.option_files.get(label, ()))
    }
    return f"another version of {', '.join(sorted(changed))}" if changed else None


def add_stage(destination: Destination, matches: Mapping[Key, Match]) -> None:
    """Add a later stage's matches to the manifest. The folder must be locked."""
    destination.manifest.matches += starmap(describe_match, matches.items())
    _continue_experiment(destination, _existing_manifest(destination.folder))


@contextmanager
def lock_folder(destination: Destination) -> Iterator[None]:
    """A finished run keeps its manifest, and so stays loadable, until the new results replace it."""
    with (
        explaining_write_errors(destination.folder, "Finished chunks are saved."),
        locked_folder(destination.folder),
    ):
        old = _existing_manifest(destination.folder)  # another run may have come and gone since the choice
        _continue_experiment(destination, old)
        if not (old and old.finished):
            write_manifest(destination.folder, destination.manifest)
        yield


def check_plug_ins_unchanged(destination: Destination, executor: Executor) -> None:
    """Have the plug-ins play a saved chunk again, since no hash covers the data that they read."""
    for labels, fixture, span, saved in _samples(destination):
        if (now := executor.tally(fixture, *span)) == saved:
            continue
        names = " or ".join(labels)
        if now == executor.tally(fixture, *span):
            raise InputError(
                f"{names} no longer plays as in {destination.folder}, so something that it reads has "
                "changed, such as a model's file; the folder is left alone; choose another `out`"
            )
        log.warning(f"{names} does not repeat its play, so a change since the saved games cannot be seen")


def _samples(destination: Destination) -> Iterator[tuple[list[str], Fixture, Span, Tally]]:
    """The first sound chunk of each match that seats a plug-in which no earlier sample did."""
    sampled: set[str] = set()
    stores = chunk_stores(destination.folder, destination.manifest)
    for match, store in zip(destination.plan.matches.values(), stores, strict=True):
        # Bots are told apart by their spelling, since a sweep of a bot's options keeps its label.
        entries = match.fixture.lineup.entries
        plug_ins = {agent.spelling() or label: label for label, agent in entries if agent.is_plug_in}
        if sampled.issuperset(plug_ins):
            continue
        for span in store.spans():
            if saved := store.read(span):
                sampled.update(plug_ins)
                yield list(plug_ins.values()), match.fixture, span, saved.tally
                break
