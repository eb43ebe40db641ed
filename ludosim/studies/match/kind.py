"""The kind `match`, whose tables are those that every run has."""

from ludosim.runs.kind import Kind
from ludosim.studies.match.plan import lineup_matches

KIND = Kind(lineup_matches, lambda results, options: {}, has_swept_columns=True)
