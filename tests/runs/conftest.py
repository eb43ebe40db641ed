"""Fixtures for the tests of experiments."""

import json

import pytest


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def quick_report(request, monkeypatch):
    """Plots take longer than these games do, so a test has to ask for the `real_report`."""
    if "real_report" not in request.fixturenames:
        monkeypatch.setattr("ludosim.runs.report_page.write_report", lambda *_: None)


@pytest.fixture
def real_report():
    pass


@pytest.fixture
def run(command):
    """Run a config that must succeed, into `out`, and give what --json prints."""

    def succeed(config, out="out", *options):
        done = command("run", config, "--out", out, "--json", *options)
        assert done.code == 0, done.err
        return json.loads(done.out)

    return succeed
