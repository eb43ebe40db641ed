"""The requests that the page makes. They are private to it, and may change with it."""

from collections.abc import Mapping
from typing import Annotated, Any

from flask import Flask, Response

from ludosim.agents.contract import Agent
from ludosim.analysis.position import analyse
from ludosim.analysis.replay_page import content_policy, replay_page
from ludosim.analysis.review import review
from ludosim.plumbing.models import Model, between
from ludosim.rules.rules import Rules
from ludosim.web import views
from ludosim.web.guards import LOCKED_DOWN, body, guard
from ludosim.web.live_game import GameStore, LiveGame
from ludosim.web.seats import SeatRequest, offered_agents, take_seats, unsuited_agents

MAX_ROLLOUTS = 3_000  # nothing can stop a request, so a longer analysis is left to `ludosim analyse`


class _Settings(Model):
    preset: str = "classic"
    rules: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies it)
    players: list[SeatRequest] = []  # noqa: RUF012

    def chosen_rules(self) -> Rules:
        return Rules.preset(self.preset, **self.rules)


class _Step(Model):
    step: Annotated[int, between(0, 1_000_000)]  # the steps that the page has seen, so none is taken twice
    move: str | None = None


class _Position(Model):
    position: str
    throw: list[Annotated[int, between(1, 6)]] = []  # noqa: RUF012
    rollouts: Annotated[int, between(1, MAX_ROLLOUTS)] | None = None


def create_app(rules: Rules, named: Mapping[str, Agent], store: GameStore) -> Flask:
    """`rules` fill the form at first, and the `named` agents are offered besides the built-ins."""
    app = Flask(__name__)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    guard(app)
    _add_setting_up(app, rules, named, store)
    _add_playing(app, store)
    _add_editing(app)
    return app


def _add_setting_up(app: Flask, first_rules: Rules, named: Mapping[str, Agent], store: GameStore) -> None:
    offered = offered_agents(named)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/form")
    def form() -> views.View:
        return views.form_view(first_rules) | {"opponent": next(iter(named), "expectimax")}

    @app.post("/api/rules")
    def try_rules() -> views.View:
        rules = _Settings(**body()).chosen_rules()
        return views.rules_view(rules, offered, unsuited_agents(rules, offered))

    @app.post("/api/games")
    def new_game() -> views.View:
        settings = _Settings(**body())
        rules = settings.chosen_rules()
        game = LiveGame(rules, take_seats(rules, settings.players, offered))
        return views.game_view(store.add(game), game)


def _add_playing(app: Flask, store: GameStore) -> None:
    @app.get("/api/games/<key>")
    def show(key: str) -> views.View:
        with store.open(key) as game:
            return views.game_view(key, game)

    @app.post("/api/games/<key>/steps")
    def step(key: str) -> views.View:
        asked = _Step(**body())
        with store.open(key) as game:
            game.check_current(asked.step)
            game.advance(asked.move)
            return views.game_view(key, game)

    @app.get("/games/<key>/record")
    def download(key: str) -> Response:
        with store.open(key) as game:
            record = game.record()
        saved_as = f"attachment; filename=game-{record.commitment:.8}.ludo"
        return Response(record.to_text(), mimetype="text/plain", headers={"Content-Disposition": saved_as})

    @app.get("/games/<key>/review")
    def review_page(key: str) -> Response:
        with store.open(key) as game:
            record = game.record()
        policy = {"Content-Security-Policy": f"{content_policy()}; {LOCKED_DOWN}"}
        return Response(replay_page(record, review(record)), headers=policy)


def _add_editing(app: Flask) -> None:
    @app.post("/api/position")
    def edit() -> views.View:
        asked = _Position(**body())
        return views.editor_view(asked.position, asked.throw)

    @app.post("/api/analysis")
    def analysis() -> views.View:
        asked = _Position(**body())
        *_, state = views.edited(asked.position, asked.throw)
        return views.analysis_view(state, analyse(state, rollouts=asked.rollouts))
