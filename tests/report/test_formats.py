import csv
import re
from io import StringIO

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ludosim.report.formats import as_csv, column_types, from_csv


def cells_of(text, delimiter):
    return [cell for row in csv.reader(StringIO(text, newline=""), delimiter=delimiter) for cell in row]


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("x=+-@;,\t\r\n'\" ", min_size=1, max_size=6), min_size=1, max_size=5))
@example(["x;=1+1", "x\t@y", 'x;"=1', "x\n-1", "x; +1", "x;'=1", " =1"])
def test_labels_come_back_as_typed_and_are_no_formulas_however_a_spreadsheet_splits_them(labels):
    table = pd.DataFrame({"variant": labels, "games": 1, "agent": labels})
    text = as_csv(table)
    for delimiter in ",;\t":
        assert [cell for cell in cells_of(text, delimiter) if re.match(" *[=+@-]", cell)] == []
    assert from_csv(text.encode(), column_types(table)).to_numpy().tolist() == table.to_numpy().tolist()


@pytest.mark.parametrize("label", ["a;b", "a\tb"])
def test_a_separator_is_quoted_for_spreadsheets_that_split_at_several(label):
    assert as_csv(pd.DataFrame({"agent": [label]})) == f'"agent"\n"{label}"\n'


def test_a_table_of_version_0_2_keeps_the_apostrophes_inside_its_labels():
    table = from_csv(b"agent\nx;=1+1\nx;'=1\n'=2\n", {"agent": "str"})
    assert table["agent"].tolist() == ["x;=1+1", "x;'=1", "=2"]
