"""The keys of the kind `guide`."""

from typing import Annotated

from pydantic import Field

from ludosim.runs.config.experiment import ONE_OR_MORE, Config


class GuideConfig(Config):
    claims: Annotated[list[str], ONE_OR_MORE] = Field(default_factory=list)  # files
