"""The vector type's operations and guards."""

import numba
import numpy as np
import pytest

from ludosim.engine.packed import POSITION
from ludosim.engine.vector.compiling import WIDTH
from ludosim.engine.vector.lanes import Block, RowArray, filled, narrowed, where, widened
from ludosim.engine.vector.lowering import compiled_block
from ludosim.engine.vector.transposing import read_records, write_records
from ludosim.engine.vector.units import dot, row_of, where_positive, write_row
from ludosim.engine.vector.weighted_sum import terms_of, terms_shape, weighted_sum

both_ways = pytest.mark.parametrize("build", [numba.njit, lambda plain: plain], ids=["compiled", "numpy"])


@both_ways
def test_bytes_wrap_round_and_words_hold_more(build):
    assert build(lambda: ((filled(2) + 255)[0], (widened(filled(2)) + 256)[0]))() == (1, 258)


@both_ways
@pytest.mark.parametrize(
    "function",
    [lambda: filled(256)[0], lambda: (filled(1) + 256)[0], lambda: (filled(1) == -1)[0]],
    ids=["filled", "added", "compared"],
)
def test_a_constant_that_does_not_fit_a_lane_is_refused(build, function):
    with pytest.raises(OverflowError, match=r"does not fit|out of bounds"):
        build(function)()


@compiled_block
class Table(Block):
    rows = RowArray(POSITION.itemsize)
    words = RowArray(2, np.uint32)


@both_ways
def test_every_lane_keeps_its_place_among_bytes_and_words(build):
    def through_words(given, found):
        table = Table()
        for lane in range(WIDTH):
            table.rows[0, lane], table.words[0, lane] = given[lane], 1000 * lane
        table.words[1] = where(table.rows[0] > 100, widened(table.rows[0]) + table.words[0], 7)
        for lane in range(WIDTH):
            found[0, lane], found[1, lane] = table.words[1, lane], table.words[1][lane]
            found[2, lane], found[3, lane] = narrowed(table.words[1])[lane], (table.words[1] == 7)[lane]

    given, found = np.random.default_rng(1).integers(256, size=WIDTH), np.empty((4, WIDTH), np.int64)
    build(through_words)(given, found)
    words = np.where(given > 100, given + 1000 * np.arange(WIDTH), 7)
    assert found.tolist() == np.array([words, words, words % 256, 255 * (words == 7)]).tolist()


@both_ways
def test_a_weighted_sum_is_exact_for_weights_of_any_size(build):
    def weigh(records, policy, found):
        table = Table()
        read_records(records, 0, table.rows)
        total = weighted_sum(table.rows, 3, policy[0].weights, policy[0].terms)
        for lane in range(WIDTH):
            found[lane] = total[lane]

    weights = (250_000, -250_000, 0, 32_767, 32_768, -32_768, -32_769, 65_536, 1, 0, -1, 5)
    fields = [("weights", np.int32, len(weights)), ("terms", np.int16, terms_shape(len(weights)))]
    policy = np.array([(weights, terms_of(weights))], (np.record, fields))
    given = np.random.default_rng(2).integers(256, size=(WIDTH, POSITION.itemsize), dtype=np.uint8)
    given[0], found = 255, np.empty(WIDTH, np.uint32)
    build(weigh)(given.view(POSITION)[:, 0], policy, found)
    assert found.view(np.int32).tolist() == (given[:, 3 : 3 + len(weights)] @ np.array(weights)).tolist()


@both_ways
@pytest.mark.parametrize("stride", [1, 2])
def test_records_pass_through_rows_without_touching_their_neighbours(build, stride):
    def copy(source, target):
        table = Table()
        for first in range(0, len(source), WIDTH):
            read_records(source, first, table.rows)
            table.rows[17] += 1
            write_records(target, first, table.rows)

    built = build(copy)
    for count in (1, 15, WIDTH, WIDTH + 1, 3 * WIDTH - 1):
        given = np.random.default_rng(count).integers(
            256, size=(8 * WIDTH, POSITION.itemsize), dtype=np.uint8
        )
        found, expected, chosen = np.zeros_like(given), np.zeros_like(given), slice(0, count * stride, stride)
        built(given.view(POSITION)[chosen, 0], found.view(POSITION)[chosen, 0])
        expected[chosen] = given[chosen] + (np.arange(POSITION.itemsize) == 17)
        assert (found == expected).all()


@both_ways
def test_units_do_the_arithmetic_of_a_layer(build):
    def through_units(rows):
        first, second = row_of(rows, 0, 16), row_of(rows, 1, 16)
        write_row(rows, 2, where_positive(first, first + second * np.float32(2)))
        return dot(first, second)

    rows = np.random.default_rng(3).integers(-9, 9, (3, 16)).astype(np.float32)
    assert build(through_units)(rows) == rows[0] @ rows[1]
    assert rows[2].tolist() == ((rows[0] > 0) * (rows[0] + 2 * rows[1])).tolist()
