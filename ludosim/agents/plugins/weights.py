"""A TOML file of heuristic weights. It plays inside the compiled loop, as the heuristic does."""

from pathlib import Path
from typing import Any

from ludosim.agents.builtin.weights_files import WeightsFile
from ludosim.agents.contract import Agent
from ludosim.agents.plugins.search_level import names_an_agent
from ludosim.agents.plugins.source import Source
from ludosim.agents.spec import AgentSpec
from ludosim.loop.policy import Policy
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded, read_toml, with_known_keys
from ludosim.rules.rules import Rules


class WeightsAgent(Agent):
    def __init__(self, path: Path, options: str = "") -> None:
        table = read_toml(path)
        with located(path):
            if names_an_agent(table):
                raise InputError(
                    "the file is a level that searches, and has no weights; name a file that has"
                )
            self._source, self._spec = Source.read(path), AgentSpec(path.absolute(), options)
            file = WeightsFile(**_with_weights_table(table))
            file = file.replace(**with_known_keys("option", self._spec.settings(), ["epsilon"]))
        self._policy = Policy(file.weights, random_ties=False, epsilon=file.epsilon)

    def spec(self) -> AgentSpec:
        return self._spec

    def policy(self, rules: Rules) -> Policy:
        return self._policy

    def file_hashes(self, rules: Rules) -> dict[str, str]:
        return {self._source.path.name: self._source.digest}


def _with_weights_table(table: dict[str, Any]) -> dict[str, Any]:
    """A file typed by hand may leave out the [weights] heading."""
    if "weights" in map(folded, table):
        return table
    bare = {name: value for name, value in table.items() if folded(name) not in WeightsFile.model_fields}
    if not bare:
        raise InputError("the file has no weights; write a line for each feature, such as capture = 20")
    return {name: value for name, value in table.items() if name not in bare} | {"weights": bare}
