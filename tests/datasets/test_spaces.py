"""Tables separated by spaces are read right, or refused."""

import io
from contextlib import suppress
from itertools import product

import numpy as np
import pandas as pd
import pytest

NAMES = ["u", "v", "w"]
TABLES = {
    "fractions": [[0.61, 0.42, 1], [0.5, -0.25, 0], [12.75, 0.125, 1], [3.5, 2.5, 0]],
    "labels": [[5.1, 3.5, "bass"], [14.9, 3, "salmon"], [4.7, 13.25, "bass"], [6.5, 2, "salmon"]],
    "label first": [["a", 1.5, 20], ["b", 2.5, 7], ["a", 0.5, 9], ["b", 4.5, 11]],
    "whole numbers": [[98, 185], [102, 190], [75, 90], [60, 171]],
}
AMBIGUOUS = {
    "like thousands": [[98, 185], [102, 190], [75, 160], [60, 171]],
    "like thousands, labelled": [[98, 185, "m"], [102, 190, "m"], [75, 160, "f"], [60, 171, "f"]],
    "thousands": [[1000, 2.5, "a"], [2500, 3.5, "b"], [3250, 1.5, "a"], [4100, 0.5, "b"]],
    "some thousands": [[1000, 2.5, "a"], [950, 3.5, "b"], [13250, 1.5, "a"], [4100, 0.5, "b"]],
    "one column of thousands": [[1000], [950], [12500], [3100]],
    "two words": [[1, 3.5, "Iris setosa"], [2, 3, "Iris virginica"], [3, 2.5, "Iris setosa"]],
    "some two words": [[5.1, 3.5, "sea bass"], [4.9, 3, "salmon"], [4.7, 2, "sea bass"]],
    "words": [["sunny", "hot", "no"], ["rain", "hot", "yes"], ["sunny", "cool", "yes"]],
}
LAYOUTS = {
    "one space": lambda cells, i: " ".join(cells),
    "aligned right": lambda cells, i: "".join(cell.rjust(16) for cell in cells),
    "aligned left": lambda cells, i: "".join(cell.ljust(16) for cell in cells),
    "tab first": lambda cells, i: cells[0] + "\t" + " ".join(cells[1:]),
    "tab last": lambda cells, i: " ".join(cells[:-1]) + "\t" + cells[-1],
    "tabs in some rows": lambda cells, i: " \t"[i % 2].join(cells),
    "several tabs": lambda cells, i: ("\t" * (1 + i % 2)).join(cells),
    "indented by a tab": lambda cells, i: "\t" + "  ".join(cells),
}


def saved(rows, layout, header, mark):
    def typed(value):
        return value if isinstance(value, str) else f"{value:_}".replace(".", mark)

    lines = [NAMES[: len(rows[0])]] * header + [list(map(typed, row)) for row in rows]
    return "\n".join(LAYOUTS[layout](cells, i) for i, cells in enumerate(lines)).replace("_", " ")


@pytest.mark.parametrize("layout", ["one space", "aligned right", "aligned left"])
@pytest.mark.parametrize("name", TABLES)
def test_plain_tables_need_no_argument(read, name, layout):
    for header, mark in product([True, False], ".,"):
        table = read(saved(TABLES[name], layout, header, mark))
        assert table.to_numpy(object).tolist() == TABLES[name]
        assert table.columns[0] == ("u" if header else "column A")


# With one tab in each row, a table of words is also a correct TSV file of two columns.
CORRECT_TSV = {("words", "tab first"), ("words", "tab last")}


@pytest.mark.parametrize(
    ("name", "layout"), sorted(set(product(TABLES | AMBIGUOUS, LAYOUTS)) - CORRECT_TSV)
)
def test_no_table_is_misread(read, name, layout):
    rows = (TABLES | AMBIGUOUS)[name]
    for header, mark, told in product([True, False], ".,", [True, False]):
        content = saved(rows, layout, header, mark)
        with suppress(ValueError):
            table = read(content, header=(1 if header else False) if told else None)
            assert table.to_numpy(object).tolist() == rows, (content, told)


@pytest.mark.parametrize("name", ["like thousands", "like thousands, labelled", "words"])
def test_the_separator_settles_a_doubt(read, name):
    content = saved(AMBIGUOUS[name], "one space", False, ".")
    with pytest.raises(ValueError, match='one cell or two.*separator=" "'):
        read(content)
    assert read(content, separator=" ", header=False).to_numpy(object).tolist() == AMBIGUOUS[name]


@pytest.mark.parametrize(
    ("above", "end", "first_name"),
    [
        ("# training data\n\n", "", "column A"),
        ("% u v w\n", "", "u"),
        ("", ";", "column A"),
    ],
)
def test_comments_and_matlab_rows(read, above, end, first_name):
    rows = TABLES["fractions"]
    table = read(above + "".join(" ".join(map(str, row)) + end + "\n" for row in rows))
    assert (table.columns[0], table.to_numpy().tolist()) == (first_name, rows)


def test_a_long_comment_above_data_with_no_header(read):
    table = read("% the data of the first week\n\n0.5 1\n1.5 2\n2.5 1\n", header=False)
    assert table.to_numpy().tolist() == [[0.5, 1], [1.5, 2], [2.5, 1]]


def test_numbers_do_not_hide_the_encoding(read):
    labels = ["正常", "异常"] * 7
    content = "x y\n" + "".join(f"{5 + i * 0.37:.2f} {label}\n" for i, label in enumerate(labels))
    assert read(content, "gbk")["y"].tolist() == labels


@pytest.mark.parametrize("header", ["", "x y z"])
def test_numpy_savetxt(read, header):
    values, file = np.random.default_rng(0).normal(size=(300, 3)), io.StringIO()
    np.savetxt(file, values, header=header)
    table = read(file.getvalue())
    assert (table.to_numpy() == values).all()
    assert list(table) == (header.split() or ["column A", "column B", "column C"])


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ('x kind\n1.5 "sea bass"\n2 salmon\n', {"x": [1.5, 2], "kind": ["sea bass", "salmon"]}),
        ("Fish\n\nx y\n1.5 2\n3 4\n", {"x": [1.5, 3], "y": [2, 4]}),
        ("pay\n1 000\n950\n12 500\n", {"pay": [1000, 950, 12500]}),
        ("name\nAa Bb\nCc Dd\n", {"name": ["Aa Bb", "Cc Dd"]}),
        ("full name\tx\nAa Bb\t1\nCc Dd\t2\n", {"full name": ["Aa Bb", "Cc Dd"], "x": [1, 2]}),
        ("pay\tkind\n1 500\ta\n2 500\tb\n", {"pay": [1500, 2500], "kind": ["a", "b"]}),
        ("id,pay\n1,2 500\n2,3 500\n", {"id": [1, 2], "pay": [2500, 3500]}),
    ],
)
def test_spaces_inside_cells(read, content, columns):
    assert read(content).to_dict("list") == columns


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("0 1 2\n0.5 0.25 1\n0.1 0.2 0\n", "looks like data.*header="),
        ("t u v w\n" + "a b c d\ne b f d\na g f h\n" * 4 + "e g c\n", "row 14 .* has 3 cell"),
        ("mass\n5 kg\n6 kg\n", "'5 kg' may be one cell or two"),
        ("x y z\n1.5 2 a\n2.5   b\n3.5 4 a\n", "row 3 .* has 2 cell.*NA"),
        ("x kind\n1.5 salmon\n2.5 sea bass\n3 salmon\n", "row 3 .* has 3 cell.*quotation marks"),
    ],
)
def test_a_refusal_names_the_cause(read, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        "name\nAa Bb Cc\nDd Ee Ff\nGg Hh Ii\n",
        "Weather\noutlook play\n" + "sunny no\nrain yes\nsunny yes\nrain no\n" * 3,
    ],
)
def test_words_under_one_word_may_be_one_column_or_several(read, content):
    with pytest.raises(ValueError, match='one cell or two.*separator=";".*separator=" "'):
        read(content)
    assert read(content, separator=";", header=1).iloc[:, 0].tolist() == content.splitlines()[1:]


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("kind\n" + "Iris setosa\nIris virginica\n" * 5,
         {"kind": ["Iris setosa", "Iris virginica"] * 5}),
        ("x kind\n1\ta\n2\tb\n", {"x": [1, 2], "kind": ["a", "b"]}),
        ("My data\nx\tkind\n1\ta\n2\tb\n", {"x": [1, 2], "kind": ["a", "b"]}),
        ("x1\tmass (g)\nAa Bb\t1\t\nCc Dd\t2\t\n", {"x1": ["Aa Bb", "Cc Dd"], "mass (g)": [1, 2]}),
        ('"u", "v"\n"Aa Bb", "Cc Dd"\n"Ee Ff", "Gg Hh"\n',
         {"u": ["Aa Bb", "Ee Ff"], "v": ["Cc Dd", "Gg Hh"]}),
    ],
)  # fmt: skip
def test_an_equal_number_of_words_in_each_row_may_be_chance(read, content, columns):
    assert read(content).to_dict("list") == columns


@pytest.mark.parametrize("index", [[0, 1, 2, 3], [1, 2, 3, 4], ["ann", "bo", "cy", "dee"]])
@pytest.mark.parametrize("place", range(3))
def test_a_name_of_two_words_does_not_hide_the_row_names_of_a_printed_table(read, index, place):
    table = pd.DataFrame(TABLES["labels"], index=index, columns=NAMES)
    assert read(table.to_string())[NAMES].to_numpy().tolist() == TABLES["labels"]

    printed = table.rename(columns={NAMES[place]: "in cm"}).to_string()
    for title in ["", "My fish\n", "The fish of May\n\n"]:
        with pytest.raises(ValueError, match="no name is above the first column.*quotation marks"):
            read(title + printed)
    quoted = read(printed.replace("in cm", '"in cm"'))
    assert quoted["in cm"].tolist() == table[NAMES[place]].tolist()


@pytest.mark.parametrize("header", ["# u v w", "   u v w", "    u    v    w"])
def test_an_indented_header_may_still_name_the_first_column(read, header):
    rows = [f"{u:5} {v:4} {w}" for u, v, w in TABLES["labels"]]
    assert read("\n".join([header, *rows])).to_numpy().tolist() == TABLES["labels"]


@pytest.mark.parametrize("mark", "#%")
@pytest.mark.parametrize("place", [1, 3])
def test_a_row_that_is_commented_out_is_never_data(read, mark, place):
    lines = [f"{mark} x kind", "1.5 a", "2.5 a", "3.5 b", "4.5 b", "5.5 a"]
    lines.insert(place, f"{mark} 99.5 a")
    with pytest.raises(ValueError, match=rf"row {place + 1} \('{mark} "):
        read("\n".join(lines))


@pytest.mark.parametrize("title", ["# Run 3", "# 12 May 2024", "% 4 fish, 3 features"])
def test_a_comment_with_a_number_above_the_names(read, title):
    rows = [" ".join(map(str, row)) for row in TABLES["labels"]]
    with suppress(ValueError):
        table = read("\n".join([title, "# u v w", *rows]))
        assert (list(table), table.to_numpy().tolist()) == (NAMES, TABLES["labels"])
    assert list(read("\n".join([title, "# u v w", *rows]), header=2)) == NAMES


def test_a_row_that_is_indented_by_hand_is_still_data(read):
    content = "x y\n        1.5 a\n2.5 b\n3.5 a\n4.5 b\n"
    assert read(content).to_dict("list") == {"x": [1.5, 2.5, 3.5, 4.5], "y": list("abab")}
