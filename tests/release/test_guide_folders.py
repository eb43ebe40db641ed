"""Guide folders of both releases open whole, say what their figures counted, and play no more."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import ludosim

FOLDERS = Path(__file__).with_name("folders")
each_folder = pytest.mark.parametrize("folder", ["guide", "guide-0.2.0"])


@each_folder
def test_every_stored_cell_is_loaded(folder):
    tables = ludosim.load(FOLDERS / folder).tables
    paths = list((FOLDERS / folder).glob("*.csv"))
    assert tables.keys() == {path.stem for path in paths} | {"examples", "terms"}
    for path in paths:
        stored = pd.read_csv(path).convert_dtypes()
        loaded = tables[path.stem].replace("", None).convert_dtypes()
        pd.testing.assert_frame_equal(loaded.dropna(axis=1, how="all"), stored.dropna(axis=1, how="all"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "said", "pictures"),
    [
        ("guide", ["ludosim 0.1.0", "only some common rules", "leaving out those still travelling"], 0),
        ("guide-0.2.0", ["ludosim 0.2.0", "an extreme case", "no picture for rules 4, 5, 6 and 7"], 3),
    ],
)
def test_its_guide_is_written_again_in_words_that_are_true_of_it(command, tmp_path, folder, said, pictures):
    copy = shutil.copytree(FOLDERS / folder, tmp_path / folder)
    assert command("report", copy).code == 0
    guide = (copy / "guide.md").read_text("utf-8")
    for words in [*said, "before any extra throw or bonus", "a rival is 1 to 6 squares behind it"]:
        assert words in guide
    assert guide.count(".svg)") == pictures
    assert "Hold a wall" not in guide or folder == "guide-0.2.0"  # only Parchís has walls


@each_folder
def test_it_neither_resumes_nor_reproduces_and_is_left_alone(command, tmp_path, folder):
    copy = shutil.copytree(FOLDERS / folder, tmp_path / folder)

    def contents():
        return {path: path.read_bytes() for path in copy.rglob("*") if path.is_file()}

    before = contents()
    for words in (["run", FOLDERS / f"{folder}.toml", "--games", 300, "--out", copy], ["reproduce", copy]):
        done = command(*words)
        why = " ".join(done.err.split())
        assert (done.code, "a guide values captures" in why or "is gone" in why) == (2, True), why
    assert contents() == before
