"""A Python file that holds a bot, a batch policy or a numba scorer."""

import inspect
import sys
from types import ModuleType
from typing import Any

from numba.extending import is_jitted

from ludosim.agents.contract import Agent
from ludosim.agents.loading.loaded import Loaded
from ludosim.agents.loading.objects import METHODS, build, plays
from ludosim.agents.loading.siblings import Siblings, refuse_clashes
from ludosim.agents.plugins.source import Source
from ludosim.agents.spec import AgentSpec
from ludosim.errors import InputError
from ludosim.inputs import one_of
from ludosim.rules.rules import Rules


class PythonFile(Loaded):
    def __init__(self, source: Source, options: str = "") -> None:
        self._source = source
        super().__init__(AgentSpec(source.path, options))

    def _make(self) -> Agent:
        name, spec = self._spec.split_member()
        siblings = Siblings(self._source)
        module = ModuleType(f"ludosim_bot_{self._source.digest[:16]}")
        with siblings.importable():
            sys.modules[module.__name__] = module
            self._source.run_in(module)
        self._late_names = siblings.late_names
        folder, imported = self._source.path.parent, siblings.sources.values()
        self._hashes = {
            each.path.relative_to(folder).as_posix(): each.digest for each in (self._source, *imported)
        }
        names = [each for each in vars(module) if not each.startswith("__")]
        if name not in names:
            name = one_of("name", name, names) if name else _only_bot(module, bool(spec.options))
        return build(getattr(module, name), spec)

    def check_suits(self, rules: Rules) -> None:
        """Not in `_make`, since a bot that loads later may bring the clash."""
        refuse_clashes(self._late_names, self._source.path.parent)

    def file_hashes(self, rules: Rules) -> dict[str, str]:
        return self._hashes


def _only_bot(module: ModuleType, has_options: bool) -> str:
    """The name of what the file offers: a ready object, else a class, else a function."""
    public = {name: each for name, each in vars(module).items() if not name.startswith("_")}
    bots = {name: each for name, each in public.items() if plays(each) and not inspect.ismodule(each)}
    classes = {name: each for name, each in bots.items() if isinstance(each, type)}
    for names in (
        [] if has_options else [name for name in bots if name not in classes],
        [name for name, each in classes.items() if _is_own(each, module)],
        [name for name in (*METHODS, "score") if callable(public.get(name))][:1],
        [name for name, each in public.items() if is_jitted(each)],
        list(bots),
    ):
        if len({id(public[name]) for name in names}) > 1:
            raise InputError(
                f"the file holds several bots ({', '.join(names)}); name one after a colon, as :{names[0]}"
            )
        if names:
            return names[0]
    raise InputError(
        "the file holds no bot; define choose(state, rng) or choose_batch(observations, mask), alone or in a "
        "class, or score(features, position). To run it as an outside program, write 'cmd:python FILE'"
    )


def _is_own(kind: Any, module: ModuleType) -> bool:
    return bool(kind.__module__ == module.__name__) and not inspect.isabstract(kind)
