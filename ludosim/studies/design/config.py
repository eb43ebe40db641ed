"""The keys of the kind `design`."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import between, with_known_keys
from ludosim.rules.rules import FIELDS
from ludosim.studies.balance.config import TimedConfig
from ludosim.studies.design.space import values_to_try
from ludosim.studies.design.wishes import Want, Wishes, figure_named

_Figure = Annotated[str, BeforeValidator(figure_named)]


class DesignConfig(TimedConfig):
    """A key that is not given stays None, as manifests hold it."""

    vary: dict[str, Any] | None = None
    want: dict[str, Any] | None = None
    maximise: _Figure | None = None
    minimise: _Figure | None = None
    screen_games: Annotated[int, between(30, 1_000_000)] | None = None
    trials: Annotated[int, between(1, 1000)] | None = None

    @model_validator(mode="after")
    def _check_early(self) -> Self:
        if self.maximise and self.minimise:
            raise InputError("a design has one goal, so give maximise or minimise; make the other a want")
        self.values_by_field()
        self.wishes()
        return self

    def values_by_field(self) -> dict[str, list[Any]]:
        values = {}
        with located("vary"):
            for field, given in with_known_keys("field", self.vary or {}, FIELDS).items():
                values[field] = values_to_try(field, given)
        return values

    def wishes(self) -> Wishes:
        wants: dict[str, Want] = {}
        for typed, given in (self.want or {}).items():
            with located("want"):
                if (name := figure_named(typed)) in wants:
                    raise InputError(f"{name} is given twice; keep one")
                with located(name):
                    wants[name] = Want.read(name, given)
        return Wishes(
            tuple(wants.values()), self.maximise or self.minimise or "skill", -1 if self.minimise else 1
        )
