"""`ludosim.embed`."""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ludosim.agents.first_use import learn_all
from ludosim.embedding.entries import embeddable_entries, warnings_about
from ludosim.embedding.folder import FILE_NAMES, MODULE, SCRIPTS, agent_table, folder_files, identities
from ludosim.embedding.module import recipes_for
from ludosim.embedding.options import EmbedOptions
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.plumbing.shell import shell_line
from ludosim.plumbing.storage import explaining_write_errors, reserved, write_together
from ludosim.plumbing.version import versions
from ludosim.report.parts import Heading, Part, WhereSaved
from ludosim.report.result import Result
from ludosim.rules.rules import Rules, as_rules


@dataclass(frozen=True, repr=False, eq=False)
class EmbedResult(Result):
    """What `ludosim.embed` returns.

    - `path` is the folder.
    - `agents` says, for each label, what exactly plays.
    - `size` is the bytes of the files that an app needs, and `gzipped_size` is their bytes under gzip.
    - `warnings` says if an agent may play badly under these rules, or is a level for other rules.
    """

    path: Path
    agents: dict[str, str]
    size: int
    gzipped_size: int
    warnings: tuple[str, ...]
    _rules: Rules

    def _parts(self) -> Iterator[Part]:
        yield Heading(f"A module for {self._rules}")
        yield agent_table(self.agents)
        yield f"An app loads {self.size / 1000:,.0f} kB, or {self.gzipped_size / 1000:,.0f} kB with gzip."
        yield WhereSaved(f"Written to {self.path}, whose README.md says how to use it.")
        serve = shell_line(["python", "-m", "http.server", "-b", "127.0.0.1", "-d", str(self.path)])
        yield WhereSaved(f"To play against it: {serve}")

    def _json(self) -> dict[str, Any]:
        return {
            "path": str(self.path),
            "agents": self.agents,
            "size": self.size,
            "gzipped_size": self.gzipped_size,
            "rules": dict(self._rules),
            "warnings": self.warnings,
            "versions": versions(),
        }


@public_function(EmbedOptions)
def embed(options: EmbedOptions) -> EmbedResult:
    """Write agents as an ES module with WebAssembly, which plays as they do in a match.

    The module runs in Node, in a browser and in a web worker. `agents` may be a dict by label.

        ludosim.embed({"easy": "random", "hard": "expectimax"}, "playgridia players=2", out="bot")
    """
    rules, out = as_rules(options.rules), Path(options.out)
    entries = embeddable_entries(options.agents, rules)
    _check_holds_nothing_else(out)
    with reserved([out / name for name in FILE_NAMES], options.force):
        learn_all(recipes_for(entries, rules), options.jobs)
        files = folder_files(entries, rules)
        with explaining_write_errors(out):
            write_together({out / name: content for name, content in files.items()})
    warn_caller(warnings := tuple(warnings_about(entries, rules)))
    needed = [files[name] for name in (MODULE, *SCRIPTS)]
    size, gzipped_size = sum(map(len, needed)), sum(len(gzip.compress(each, 6)) for each in needed)
    return EmbedResult(out, identities(entries, rules), size, gzipped_size, warnings, rules)


def _check_holds_nothing_else(out: Path) -> None:
    """An app has a README.md and an index.html of its own, which even `force` must not replace."""
    taken = [name for name in FILE_NAMES if (out / name).exists()]
    if taken and MODULE not in taken:
        raise InputError(f"{out / taken[0]} is no part of a module; give `out` a folder of its own")
