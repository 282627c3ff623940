import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from acquisition.candidates.table import CandidateTable, TableQuery
from acquisition.languages import get_language

ROWS = st.lists(st.tuples(st.none() | st.integers(0, 4), st.integers(1, 3)), max_size=40)


@given(ROWS, st.booleans(), st.integers(1, 45))
def test_any_page_equals_that_of_a_stable_sort_with_undefined_scores_last(rows, descending, stop):
    frame = pl.DataFrame(rows, {"pmi": pl.Float64, "freq": pl.Int64}, orient="row")
    table = CandidateTable(frame.with_row_index("id"), get_language("en"))
    selection = table.select(TableQuery("-pmi" if descending else "pmi", minimum={"freq": 2}), {})

    def rank(row):
        score = rows[row][0]
        return (True, 0) if score is None else (False, -score if descending else score)

    expected = sorted((row for row, (_, freq) in enumerate(rows) if freq >= 2), key=rank)
    assert selection[stop // 2 : stop]["id"].to_list() == expected[stop // 2 : stop]
    assert selection[:]["id"].to_list() == expected
