"""The keys of the kind `tournament`."""

from ludosim.studies.config.experiment import Config


class TournamentConfig(Config):
    """It has none of its own."""
