"""The text of weights files and levels."""

from collections.abc import Iterable

from ludosim.agents.builtin.weights_files import WEIGHTS_FORMAT
from ludosim.agents.plugins.search_level import LEVEL_FORMAT, SEARCH_AGENT
from ludosim.features.move_features import FEATURE_NAMES
from ludosim.learn.weights.candidates import Candidate, Searcher


def weights_file(candidate: Candidate | Searcher, comments: Iterable[str]) -> bytes:
    lines = [f"# {_on_one_line(comment)}" for comment in comments]
    epsilon = [f"epsilon = {candidate.epsilon}"] if candidate.epsilon else []
    if isinstance(candidate, Searcher):
        lines += [
            f"format = {LEVEL_FORMAT}",
            f'agent = "{SEARCH_AGENT}"',
            f"depth = {candidate.depth}",
            *epsilon,
        ]
    else:
        weights = candidate.weights
        lines += [f"format = {WEIGHTS_FORMAT}", *epsilon, "", "[weights]"]
        lines += [f"{name} = {weights[name]:z.3f}" for name in FEATURE_NAMES if name in weights]
    return "".join(f"{line}\n" for line in lines).encode()


def _on_one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
