"""A Python file that holds a bot, a batch policy, an evaluator or a numba scorer."""

import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from numba.extending import is_jitted

from ludosim.agents.contract import Agent, Place
from ludosim.agents.loading.loaded import Loaded
from ludosim.agents.loading.objects import DEPTH, EVALUATE, METHODS, build, has_evaluator, plays
from ludosim.agents.loading.siblings import BOT_MODULE, Siblings
from ludosim.agents.plugins.source import Source
from ludosim.agents.spec import AgentSpec
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import one_of


class PythonFile(Loaded):
    def __init__(self, source: Source, spec: AgentSpec, folder: Path, place: Place) -> None:
        self._source = source
        super().__init__(spec, folder, place, source.path)

    def _run(self) -> tuple[ModuleType, Siblings]:
        siblings = Siblings(self._source)
        module = ModuleType(BOT_MODULE + self._source.digest[:16])
        with siblings.importable():
            sys.modules[module.__name__] = module
            self._source.run_in(module)
        return module, siblings

    def _make(self) -> tuple[Agent, Siblings]:
        name, spec = self.given_spec().split_member()
        module, siblings = self._run()
        names = [each for each in vars(module) if not each.startswith("__")]
        if name not in names:
            name = one_of("name", name, names) if name else _only_bot(module, spec)
        return build(getattr(module, name), spec), siblings


def _only_bot(module: ModuleType, spec: AgentSpec) -> str:
    """The name of what the file offers. Beside a bot, an evaluator is taken for its helper."""
    public = {name: each for name, each in vars(module).items() if not name.startswith("_")}
    bots = _candidates(module, public, plays, (*METHODS, "score"), bool(spec.options))
    own_options = spec.without_option(DEPTH).options
    evaluators = _candidates(module, public, has_evaluator, (EVALUATE,), bool(own_options))
    jitted = [name for name, each in public.items() if is_jitted(each)]
    has_only_an_evaluator = any(evaluators) and not any(bots)  # its compiled helpers are no scorers
    for names in evaluators if has_only_an_evaluator else (*bots[:-1], jitted, bots[-1]):
        if len({id(public[name]) for name in names}) > 1:
            raise InputError(
                f"the file holds several bots ({', '.join(names)}); name one after a colon, as :{names[0]}"
            )
        if names:
            return names[0]
    raise InputError(
        "the file holds no bot; define choose(state, rng), choose_batch(observations, mask) or "
        "evaluate_batch(observations), alone or in a class, or score(features, position). "
        "To run it as an outside program, write 'cmd:python FILE'"
    )


def _candidates(
    module: ModuleType,
    public: dict[str, Any],
    has_method: Callable[[object], bool],
    functions: tuple[str, ...],
    has_options: bool,
) -> list[list[str]]:
    """In the order of preference: ready objects, the file's own classes, a bare function, and any other."""
    found = {name: each for name, each in public.items() if has_method(each) and not inspect.ismodule(each)}
    classes = {name: each for name, each in found.items() if isinstance(each, type)}
    return [
        [] if has_options else [name for name in found if name not in classes],
        [name for name, each in classes.items() if _is_own(each, module)],
        [name for name in functions if callable(public.get(name))][:1],
        list(found),
    ]


def _is_own(kind: Any, module: ModuleType) -> bool:
    return bool(kind.__module__ == module.__name__) and not inspect.isabstract(kind)
