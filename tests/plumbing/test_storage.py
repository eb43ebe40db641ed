"""Files are whole or absent, and writing one harms nothing else."""

import os
import stat

import pytest

from ludosim.plumbing.storage import write_together, write_whole, written_together

posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX links and modes")


def test_no_file_of_a_group_is_replaced_unless_all_can_be(tmp_path):
    (tmp_path / "old").write_bytes(b"old")
    for order in (list, reversed):
        with pytest.raises(FileExistsError):
            write_together(dict.fromkeys(order([tmp_path / "old", tmp_path / "old" / "below"]), b"new"))
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("old", b"old")]


def test_two_writers_of_one_file_do_not_mix(tmp_path):
    path = tmp_path / ("n" * 250)
    with written_together({path: b"the slow one"}):
        write_whole(path, b"quick")
        assert path.read_bytes() == b"quick"
    assert path.read_bytes() == b"the slow one"


@posix_only
def test_a_link_a_mode_and_a_pipe_are_kept(tmp_path):
    file, link, pipe = (tmp_path / name for name in ("file", "link", "pipe"))
    file.touch(0o600)
    link.symlink_to(file)
    write_whole(link, b"new")
    assert (link.is_symlink(), file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (True, b"new", 0o600)
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(pipe, b"new")
        assert reader.read() == b"new"
