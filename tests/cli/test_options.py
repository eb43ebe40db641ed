"""A command is declared once: its flags, its function's keywords and its config's keys are the same."""

import inspect
from pathlib import Path

import numpy as np
import pytest

import ludosim
from ludosim.cli.program import all_commands, program
from ludosim.runs.config.tables import names_by_key
from ludosim.runs.kinds import kind_names, options_of

WITH_A_FUNCTION = sorted(set(all_commands()) & set(ludosim.__all__) - {"match", "analyse", "review"})


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", WITH_A_FUNCTION)
def test_each_flag_is_a_keyword(name):
    flags = {each.name for each in program().commands[name].params}
    keywords = set(inspect.signature(getattr(ludosim, name)).parameters)
    assert flags - {"json", "require_better", "set"} == keywords - {"variants", "set"}


@pytest.mark.parametrize("kind", sorted(set(kind_names()) - {"match"}))
def test_each_keyword_of_a_study_is_a_key_or_says_where_to_play(kind):
    keywords = set(inspect.signature(getattr(ludosim, kind)).parameters)
    assert keywords - set(names_by_key(options_of(kind)).values()) == {"jobs", "device", "out", "scheduler"}


def test_help_lists_every_command_under_a_purpose(command):
    lines = command("--help").out.partition("Measure and compare bots:")[2].splitlines()
    assert sorted(line.split()[0] for line in lines if line[2:3].isalpha() and line[:2] == "  ") == sorted(
        all_commands()
    )


def test_a_functions_help_has_its_parameters():
    assert (
        "- `max_rolls`: The throws after which a game is unfinished. Default: 20,000."
        in ludosim.skill.__doc__
    )
    assert list(inspect.signature(ludosim.tournament).parameters)[:4] == ["agents", "rules", "games", "seed"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("skill --max-rolls 0", "Error: --max-rolls: must be"),
        ("skill --MAX-ROLLS=0", "Error: --max-rolls: must be"),
        ("skill --set pices=2", "Error: --set: unknown field 'pices'"),
        ("skill --rules clasic --set pieces=2", "Error: --rules: unknown preset 'clasic'"),
        ("design --maximize fun", "Error: --maximize: unknown"),
        ("design --maximise fun", "Error: --maximise: unknown"),
        (
            "balance --pace 3 --throw-seconds 1",
            "--pace is the whole time of a throw, so it cannot go with --throw-s",
        ),
        ("tune --players 7", "Error: --players: must be"),
        ("balance --agent nobody", "Error: --agent: unknown"),
        ("compare fast mixed --max-games 1", "Error: --max-games: must be at least"),
        ("analyse 0,0,0,0/0,0,0,0/0,0,0,0/0,0,0,0 --roll 9", "Error: --roll: a face: must be"),
        ("rules nope", "Error: PRESET: unknown preset"),
        ("rules classic --rules parchis", "PRESET and --rules name two presets"),
        ("guide --claim nope --games 1", "Error: --claim: nope: cannot read"),
        ("run study.toml", "Error: study.toml: Max-Rolls: must be"),
        ("run quickstart --games 0", "Error: --games: must be"),
        ("run balance.toml", "Error: balance.toml: agents: unknown"),
        ("run skill.toml --precision 0.1", "Error: --precision: the kind 'skill' has no such option"),
    ],
)
def test_an_error_names_the_option_as_it_was_typed(command, line, words):
    Path("study.toml").write_text("Max-Rolls = 0")
    Path("balance.toml").write_text('kind = "balance"\nagents = ["nobody"]')
    Path("skill.toml").write_text('kind = "skill"')
    done = command(*line.split())
    assert (done.code, words in done.err) == (2, True), done.err


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: ludosim.skill(max_rolls=0), "^max_rolls: must be"),
        (lambda: ludosim.balance(set={"pair": "walls"}), "^set: unknown"),
        (lambda: ludosim.balance(agent="nobody"), "^agent: unknown"),
        (lambda: ludosim.design(vary={"pieces": [9]}), "^vary: "),
        (lambda: ludosim.reproduce("nowhere", sample=0), "^sample: must be"),
    ],
)
def test_a_functions_error_names_its_keyword(call, words):
    with pytest.raises(ludosim.InputError, match=words):
        call()


def test_a_wrong_keyword_names_the_function():
    with pytest.raises(TypeError, match=r"^skill\(\): got an unexpected keyword argument 'gams'"):
        ludosim.skill(gams=5)


@pytest.mark.slow
def test_an_array_of_names_is_a_list_of_agents():
    names = np.array(["fast", "random"])
    assert ludosim.match(names, games=4).standings.agent.tolist() == ["fast", "random"]
    assert ludosim.run({"agents": names}, games=4, dry_run=True).matches.match.tolist() == ["fast vs random"]


@pytest.mark.slow
def test_a_type_checker_sees_the_parameters(new_python):
    pytest.importorskip("mypy")
    Path("use.py").write_text(
        "import ludosim\n"
        'ludosim.tournament(["fast", "mixed"], "classic", 100).ratings\n'
        'ludosim.compare("fast", "mixed", margin="2%", out="here").verdict\n'
        "ludosim.skill(gams=5)\n"
    )
    code = "from mypy import api; print(api.run(['use.py', '--follow-imports=silent'])[0])"
    printed = new_python(code, Path(), MYPYPATH=Path(ludosim.__file__).parents[1])
    errors = [line for line in printed.splitlines() if ": error: " in line]
    assert len(errors) == 1
    assert errors[0].startswith('use.py:4: error: Unexpected keyword argument "gams"')
