"""Running a config into a folder."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from ludosim.agents.builtin.registry import newest_versions
from ludosim.agents.contract import BuiltIn
from ludosim.arena.executor import Executor
from ludosim.arena.match import Match
from ludosim.arena.result import MatchResult
from ludosim.plumbing.interrupts import noting_on_interrupt
from ludosim.plumbing.notices import log, warn_caller
from ludosim.plumbing.progress import progress_bar
from ludosim.plumbing.storage import written_together
from ludosim.runs import report_page
from ludosim.runs.common_tables import folder_tables
from ludosim.runs.config.keys import Config
from ludosim.runs.load import NewPlay, Run, load
from ludosim.runs.plan import Key, Plan
from ludosim.runs.play import executor_for, play_plan
from ludosim.runs.resumable_match import ResumableMatch
from ludosim.runs.store.agent_files import keep_copies, mark_changed_files
from ludosim.runs.store.chunks import chunk_stores
from ludosim.runs.store.folder import (
    Destination,
    add_stage,
    check_plug_ins_unchanged,
    choose_folder,
    lock_folder,
)
from ludosim.runs.store.rows import RowColumns
from ludosim.runs.store.tables import Tables, result_files


class SavedStudy(NamedTuple):
    run: Run
    plan: Plan
    results: dict[Key, MatchResult]


def run_study(config: Config, source: Path | None = None) -> Run:
    """Play the study into a folder, and warn of its faults. `source` is the config's file, if it has one."""
    run = save_study(config, source).run
    warn_caller(run._faults)
    return run


@noting_on_interrupt("Finished chunks are saved: give the same command again to resume.")
def save_study(config: Config, source: Path | None = None) -> SavedStudy:
    """Play what the folder still lacks, and write its tables and report."""
    destination = choose_folder(config, source)
    destination.plan.tell_of_skipped()
    with executor_for(destination.plan) as executor:
        check_plug_ins_unchanged(destination, executor)
        with lock_folder(destination):
            keep_copies(destination.folder, destination.manifest.files)
            began = time.perf_counter()
            matches = _play(destination, executor)
            seconds = time.perf_counter() - began
            results = {each.key: each.result() for each in matches}
            run = _finish(destination, matches, folder_tables(results, destination.plan.config))
    new_games, gpu_games = sum(each.new_games for each in matches), (each.gpu_games for each in matches)
    run._new_play = NewPlay(destination.folder, new_games, seconds, sum(gpu_games, Counter()))
    return SavedStudy(run, destination.plan, results)


def _play(destination: Destination, executor: Executor) -> list[ResumableMatch]:
    played: list[ResumableMatch] = []

    def saved_so_far(stage: Mapping[Key, Match]) -> list[ResumableMatch]:
        if played:
            add_stage(destination, stage)
        matches = resumable_matches(destination, len(played))
        if not played:
            _announce(destination, matches)
        _discard_damaged(matches)
        played.extend(matches)
        return matches

    with progress_bar() as on_progress:

        def on_result(done: float, total: float | None, words: str) -> None:
            on_progress(done, total, words)
            import_module("ludosim.report.canvas")  # matplotlib is slow to load, and the workers play on.

        play_plan(destination.plan, saved_so_far, executor, on_result)
    return played


def resumable_matches(destination: Destination, first: int = 0) -> list[ResumableMatch]:
    matches, stores = destination.plan.matches, chunk_stores(destination.folder, destination.manifest, first)
    columns = RowColumns.of([match.fixture.rules for match in matches.values()])
    return [
        ResumableMatch(key, matches[key], store, columns)
        for key, store in zip(list(matches)[first:], stores, strict=True)
    ]


def _announce(destination: Destination, matches: Sequence[ResumableMatch]) -> None:
    seed, drawn = destination.plan.seed, destination.manifest.seed_drawn
    if destination.resumed:
        saved = sum(each.saved_games for each in matches)
        drew = f" and the seed {seed} that it drew" if drawn else ""
        log.info(f"Resuming {destination.folder}, with {saved:,} saved games{drew}.")
        if older := _older_built_ins(destination.plan):
            log.info(f"It keeps the versions that it began with: {', '.join(older)}.")
    elif drawn:
        log.info(f"Drew the seed {seed}.")


def _discard_damaged(matches: Sequence[ResumableMatch]) -> None:
    if damaged := [path for each in matches for path in each.discard_damaged()]:
        more = f", as are those of {len(damaged) - 1:,} more" if len(damaged) > 1 else ""
        log.warning(f"the chunk {damaged[0]} is damaged; its games are played again{more}")


def _older_built_ins(plan: Plan) -> list[str]:
    """Those that play, and whose bare names mean a newer version outside this run."""
    entries = (entry for match in plan.matches.values() for entry in match.fixture.lineup.entries)
    playing = {agent.name for _, agent in entries if isinstance(agent, BuiltIn)}
    return [
        f"{name}@{plan.agent_versions[name]}"
        for name, newest in newest_versions().items()
        if name in playing and plan.agent_versions[name] < newest
    ]


def _finish(destination: Destination, matches: Sequence[ResumableMatch], tables: Tables) -> Run:
    for each, described in zip(matches, destination.manifest.matches, strict=True):
        described.games = each.games
    mark_changed_files(destination.manifest.files)
    with written_together(result_files(destination.folder, destination.manifest, tables)):
        for each in matches:
            each.select_rows()
    for each in matches:
        each.remove_extended_chunks()
    run = load(destination.folder)
    report_page.write_report(run)
    return run
