import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import ludosim
from ludosim import InputError, Rules
from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.evaluator.network import Layers
from ludosim.agents.self_play.layers import in_floats
from ludosim.agents.self_play.learner import Learner
from ludosim.agents.self_play.recipe import shipped_folder
from ludosim.cli.main import main
from ludosim.learn.options import TrainOptions
from ludosim.learn.training.stages import open_training

SHORT_GAME = ["--set", "players=2", "--set", "pieces=2", "--set", "entry=any"]
SHORT_RULES = Rules(players=2, pieces=2, entry="any")
# A tenth of these games leaves some seeds weak.
TRAIN = ["train", *SHORT_GAME, "--games", "8e4", "--seed", "1"]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    with pytest.raises(SystemExit, match="0"):
        main([*TRAIN, "--out", str(folder)])
    return folder


@pytest.mark.slow
def test_a_trained_file_plays_by_path_and_beats_random(trained):
    result = ludosim.match(
        [f"{trained / 'evaluator.npz'}:depth=1", "random"], SHORT_RULES, games=10_000, seed=2
    )
    assert result.standings.win_rate_low[0] > 0.65


@pytest.mark.slow
def test_training_leaves_a_learning_curve_and_the_command_that_made_it(trained):
    header, *points = (trained / "curve.csv").read_text().splitlines()
    assert header.startswith("games,win_rate,win_rate_low,win_rate_high")
    assert len(points) == 10
    assert (trained / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert "--games 80000 --rate 0.008 --seed 1" in Evaluator.read(trained / "evaluator.npz").command


@pytest.mark.slow
@pytest.mark.parametrize("games", [10, 333, 2000, 8000])
def test_the_curve_has_a_point_for_each_tenth_though_a_round_plays_several(tmp_path, games):
    with open_training(TrainOptions(rules=SHORT_RULES, games=games, seed=1, out=tmp_path)) as training:
        training.run()
    played = [point["games"] for point in training.curve]
    assert len(played) == 10
    assert played == sorted(set(played))
    assert all(count >= tenth * games / 10 for tenth, count in enumerate(played, 1))
    assert played[-1] == training.learner.games


@pytest.mark.slow
def test_each_point_measures_the_evaluator_as_it_was_after_so_many_games(tmp_path):
    files = {}

    def keep_evaluator(done, total, words):
        files[done] = tmp_path / f"{done}.npz"
        files[done].write_bytes(training.learner.evaluator().to_bytes())

    with open_training(TrainOptions(rules=SHORT_RULES, games=2000, seed=1, out=tmp_path)) as training:
        keep_evaluator(0, 2000, "")
        training.run(keep_evaluator)
    assert len(files) < len(training.curve)
    for point in training.curve:
        file = files[max(done for done in files if done <= point["games"])]
        result = ludosim.match([f"{file}:depth=1", "heuristic"], training.learner.rules, games=100, seed=1)
        assert point["win_rate"] == result.standings.win_rate[0]


@pytest.mark.slow
def test_interrupted_training_goes_on_to_the_same_evaluator(tmp_path):
    def training(folder, seed):
        return open_training(TrainOptions(rules=SHORT_RULES, games=4000, seed=seed, out=tmp_path / folder))

    def interrupt(done, total, words):
        if done > total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), training("broken", 3) as broken:
        broken.run(interrupt)
    with training("broken", None) as resumed, training("whole", 3) as whole:
        assert 0 < resumed.learner.games < 4000
        assert resumed.run().to_bytes() == whole.run().to_bytes()
    assert resumed.curve == whole.curve


@pytest.mark.slow
def test_another_training_does_not_overwrite_a_folder(command, trained, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for folder, message in ((trained, "another training"), (tmp_path, "holds other files")):
        done = command("train", *SHORT_GAME, "--games", 500, "--out", folder)
        assert (done.code, message in done.err) == (2, True)


@pytest.mark.slow
def test_an_evaluator_for_another_number_of_players_is_refused(command, trained):
    done = command("match", trained / "evaluator.npz", "random")
    assert done.code == 2
    assert "trained for 2 players" in done.err


def changed(**arrays):
    with np.load(shipped_folder(3) / "classic-4.npz") as shipped:
        file = io.BytesIO()
        np.savez(file, **(dict(shipped) | arrays))
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: changed()[:9000], "damaged"),
        (lambda: pickle.dumps({"first": 1}), "damaged"),
        (lambda: changed(first=np.array([{}], object)), "plain arrays"),
        (lambda: changed(first=np.zeros((3, 64), np.int16)), "not those of an evaluator"),
        (lambda: changed(format="one"), "not an evaluator"),
        (lambda: changed(format=5), "upgrade ludosim"),
        (lambda: changed(extra=np.zeros(3_000_000)), "limit"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "bad.npz").write_bytes(content())
    with pytest.raises(InputError, match=message):
        Evaluator.read(tmp_path / "bad.npz")


@pytest.mark.slow
def test_json_gives_the_curve(command, trained):
    done = command(*TRAIN, "--out", trained, "--json")
    assert json.loads(done.out)["curve"][-1]["games"] >= 80_000


@pytest.mark.slow
def test_one_core_and_two_train_the_same_evaluator(tmp_path):
    one, two = (
        ludosim.train(rules=SHORT_RULES, games=9000, seed=1, out=tmp_path / str(jobs), jobs=jobs)
        for jobs in (1, 2)
    )
    assert one.curve.equals(two.curve)
    assert all(map(np.array_equal, Evaluator.read(one.path).layers, Evaluator.read(two.path).layers))


@pytest.mark.slow
@pytest.mark.parametrize("failing_round", [2, 3])
def test_a_failure_in_either_half_stops_both(tmp_path, monkeypatch, failing_round):
    play = Learner._play_round

    def play_or_fail(learner, number, evaluator):
        if number == failing_round:
            raise MemoryError
        return play(learner, number, evaluator)

    monkeypatch.setattr(Learner, "_play_round", play_or_fail)
    with pytest.raises(MemoryError):
        ludosim.train(rules=SHORT_RULES, games=10**8, seed=1, out=tmp_path, jobs=2)


@pytest.mark.slow
def test_a_checkpoint_of_format_1_goes_on_with_its_network_widened(tmp_path):
    options = TrainOptions(rules=SHORT_RULES, games=400, seed=3, out=tmp_path)
    with np.load(Path(__file__).parents[1] / "release" / "stored" / "evaluator-1.npz") as arrays:
        narrow = Layers(*(arrays[name] for name in Layers._fields))
    with open_training(options) as training:
        about = {"recipe": training._settings() | {"format": 1}, "rounds": 4, "games": 390, "curve": []}
        pool = {"pool": training.learner.pool, "ages": training.learner.ages}
    tmp_path.mkdir(exist_ok=True)
    np.savez(tmp_path / "checkpoint.npz", about=json.dumps(about), **pool, **in_floats(narrow)._asdict())
    trained = ludosim.train(rules=SHORT_RULES, games=400, out=tmp_path)
    assert trained.seed == 3
    assert Evaluator.read(trained.path).layers.first.any(axis=0).all()
    result = ludosim.match([f"{trained.path}:depth=1", "random"], SHORT_RULES, games=4000, seed=2)
    assert result.standings.win_rate_low[0] > 0.65
