from . import envs as envs
from . import plots as plots
from .analysis.position import analyse as analyse
from .analysis.review import review as review
from .arena.match import match as match
from .arena.result import MatchResult as MatchResult
from .errors import AgentError as AgentError
from .errors import InputError as InputError
from .features.encoding import Encoding as Encoding
from .features.move_features import Feature as Feature
from .game.move import Move as Move
from .game.record import Record as Record
from .game.state import State as State
from .rules.rules import Rules as Rules
from .runs.load import Run as Run
from .runs.load import load as load
from .studies.tournament.api import Tournament as Tournament
from .studies.tournament.api import tournament as tournament

__version__: str
