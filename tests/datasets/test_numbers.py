import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

NAN = float("nan")


def as_file(cells):
    return "x\tlabel\n" + "".join(f"{cell}\ta\n" for cell in cells)


@pytest.mark.parametrize("plain_rows", [1, 300, 11_000])
@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "1,234", "1,234,567"], [1234.5, 1234, 1234567]),
        (["1 234,5", "1\xa0234", "1\u202f234\u202f567"], [1234.5, 1234, 1234567]),
        (["1.234,5", "1,234"], [1234.5, 1.234]),
        (["0,123", "1,234"], [0.123, 1.234]),
        (["1.234"], [1.234]),
        (["1,5E-03", "-,5", "+2"], [0.0015, -0.5, 2]),
        (["−1.5", "１２．５", "7.1%"], [-1.5, 12.5, 0.071]),
        (["2.0", "007"], [2, 7]),
        (["——", "--", "－", "1.5"], [NAN, NAN, NAN, 1.5]),
        (["NA", "", "?", "1.5"], [NAN, NAN, NAN, 1.5]),
        (["1,5", "2,5o", "1,234"], [1.5, "2,5o", 1.234]),
        (["1,5", "2,5", "3.5"], [1.5, 2.5, "3.5"]),
        (["1.5", "2.5", "3,5"], [1.5, 2.5, "3,5"]),
        (["2", "3", "1 2", "10²"], [2, 3, "1 2", "10²"]),
        (["2", "#DIV/0!", "#Н/Д"], [2, "#DIV/0!", "#Н/Д"]),
        (["inf"], ["inf"]),
        (["110101199003071234", ""], ["110101199003071234", NAN]),
    ],
)
def test_spellings(read, plain_rows, cells, values):
    column = read(as_file([1] * plain_rows + cells))["x"]
    assert_series_equal(column, pd.Series([1] * plain_rows + values, name="x"), check_exact=True)


@pytest.mark.parametrize(
    ("content", "place", "with_point", "with_comma"),
    [
        ("x\ty\n5\ta\n\n1,234\tb\n", "'1,234' in row 4", 1234, 1.234),
        ('x,y\n"1,234",a\n', "'1,234' in row 2", 1234, 1.234),
        ("x;y\n1,234;a\n", "'1,234' in row 2", 1234, 1.234),
        ("x;y\n1.234;a\n", "'1.234' in row 2", 1.234, 1234),
        ("x;y\n2,5;a\n1.234;a\n", "'1.234' in row 3", 1.234, 1234),
        ("x\ty\n1,234\t0.5\n", "'1,234' in row 2", 1234, 1.234),
        ("x;y\n" + "1;a\n" * 300 + "1,234;a\n", "'1,234' in row 302", 1234, 1.234),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_an_ambiguous_number_is_not_guessed(read, content, place, with_point, with_comma):
    with pytest.raises(ValueError, match=f"{place}, column 'x'.*decimal="):
        read(content)
    assert read(content, decimal=".")["x"].iloc[-1] == with_point
    assert read(content, decimal=",")["x"].iloc[-1] == with_comma


def test_another_column_shows_that_a_mark_is_decimal(read):
    assert read("x\ty\n1,234\t0,5\n")["x"][0] == 1.234


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_no_argument_multiplies_a_column_by_a_thousand(read, decimal):
    with pytest.raises(ValueError, match="'(412.375|14,125)' in row 2.* is ambiguous"):
        read("a;b;c;d\n412.375;24.0;2,5;14,125\n", decimal=decimal)


def test_each_column_may_have_its_own_mark(read):
    content = "x;y\n412.375;2,5\n24.0;14,125\n"
    assert read(content).to_dict("list") == {"x": [412.375, 24], "y": [2.5, 14.125]}
    for decimal in ".,":
        with pytest.raises(ValueError, match="with one mark"):
            read(content, decimal=decimal)


def test_labels_that_are_equal_as_numbers(read):
    content = "x,class\n" + "3,1.1\n4,1.10\n5,1.2\n" * 2
    with pytest.raises(ValueError, match="'class' holds both '1.1' and '1.10'.*decimal=.*text="):
        read(content)
    assert read(content, decimal=".")["class"].tolist() == [1.1, 1.1, 1.2] * 2
    assert read(content, text=True)["class"].nunique() == 3
    assert read("x\n1.1\n1.10\n2.3\n2.4\n2.5\n")["x"].tolist() == [1.1, 1.1, 2.3, 2.4, 2.5]


def test_a_typo_far_down_leaves_the_rest_exact(read):
    clean = pd.DataFrame(np.random.default_rng(0).integers(10**6, size=(300_000, 2)) / 100)
    clean.columns = ["x", "y"]
    table = read(clean.to_csv(sep=";", decimal=",", index=False) + "1,5o;2,5\n")
    assert table.iloc[-1].tolist() == ["1,5o", 2.5]
    assert_frame_equal(table[:-1].infer_objects(), clean, check_exact=True)


def test_a_number_with_an_exponent_does_not_group_thousands(read):
    assert read("x\ty\n1,234E+02\ta\n2,500E+00\tb\n")["x"].tolist() == [123.4, 2.5]


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("spelling", ["{!r}", "{:.17e}", "{:+.17E}", " {!r} "])
def test_plain_numbers_are_exact_with_and_without_a_typo_among_them(read, mark, spelling):
    rng = np.random.default_rng(1)
    values = (rng.normal(size=500) * 10.0 ** rng.integers(-30, 14, 500)).tolist()
    cells = [spelling.format(value).replace(".", mark) for value in values]
    assert read(as_file(cells))["x"].tolist() == values
    assert read(as_file([*cells, "oops"]))["x"].tolist() == [*values, "oops"]


@pytest.mark.parametrize("cell", ["inf", "-Infinity", "TRUE", "1234567890123456", "1e", "0x10"])
def test_what_only_pandas_takes_for_a_number_stays_text(read, cell):
    assert read(as_file([2] * 300 + [cell]))["x"].tolist() == [2] * 300 + [cell]
