import zipfile
from datetime import datetime

import pandas as pd
import pytest
from openpyxl.styles import Font
from pandas.testing import assert_frame_equal

import bayesnotes as bn

ROWS = [["рост", "体重", "kind"], [1.234, 65, "NA"], [180.5, 70, "None"]]
CLEAN = pd.DataFrame(ROWS[1:], columns=ROWS[0])


def rewrite(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts["xl/worksheets/sheet1.xml"]
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content.replace(old, new))
    return path


@pytest.mark.parametrize("name", ["iris", "penguins", "weather"])
def test_bundled_tables(tmp_path, name):
    clean = bn.load_dataset(name)
    clean.to_excel(tmp_path / "table.xlsx", index=False, startrow=2, startcol=1)
    assert_frame_equal(bn.read_table(tmp_path / "table.xlsx"), clean)


@pytest.mark.parametrize(
    "rows",
    [
        [["Survey"], ["Group", 3], [], ROWS[0], [], ROWS[1], [" ", "\u3000"], ROWS[2]],
        [[None, row[0], None, *row[1:]] for row in ROWS],
        [[" рост", "体重\u3000", "kind"], [1.234, " 65", "NA\xa0"], ["180,5", 70, "None"]],
    ],
)
def test_untidy_sheets(workbook, rows):
    assert_frame_equal(bn.read_table(workbook(rows, name="TABLE.XLSX")), CLEAN)


def test_errors_and_dates_stay_in_sight(workbook):
    cells = [1.5, "#DIV/0!", datetime(2024, 1, 5), True, 2.5, 3.5, 4.5]
    table = bn.read_table(workbook([["x", "y"], *([cell, "a"] for cell in cells)]))
    assert table["x"].tolist() == [1.5, "#DIV/0!", "2024-01-05", "TRUE", 2.5, 3.5, 4.5]


def test_an_escaped_line_break_is_not_part_of_a_label(workbook):
    table = bn.read_table(workbook([["x", "y_x000D_"], [1, "a_x000D_"], ["2_x000D_\n", "a"]]))
    assert table.to_dict("list") == {"x": [1, 2], "y": ["a", "a"]}


def test_a_formula_gives_its_saved_value(workbook):
    path = workbook([*ROWS[:2], [180.5, "=B2+5", "None"]])
    with zipfile.ZipFile(path) as archive:
        stored = archive.read("xl/worksheets/sheet1.xml").split(b"</f>")[1].split(b"</c>")[0]
    assert_frame_equal(bn.read_table(rewrite(path, b"</f>" + stored, b"</f><v>70</v>")), CLEAN)


def test_text_is_what_the_sheet_shows(workbook):
    def pad(sheet):
        sheet["A4"].number_format = "000"

    rows = [["id", "mark"], ["007", 1.5], [7, None], [8, 2], [1.10101199003071e17, None]]
    assert bn.read_table(workbook(rows, pad), text=True).fillna("").to_numpy().tolist() == [
        ["007", "1.5"], ["7", ""], ["008", "2"], ["1.10101199003071E+17", ""],
    ]  # fmt: skip


def test_several_sheets_need_a_choice(workbook):
    def add(sheet):
        sheet.parent.create_sheet("Empty", 0)
        sheet.parent.create_sheet("Заметки").append(["note"])

    path = workbook(ROWS, add)
    with pytest.raises(ValueError, match="several sheets.*sheet= with one of 'Sheet', 'Заметки'$"):
        bn.read_table(path)
    with pytest.raises(ValueError, match="no sheet named 'Data'"):
        bn.read_table(path, sheet="Data")
    assert_frame_equal(bn.read_table(path, sheet="Sheet"), CLEAN)


def test_empty_and_hidden_sheets_need_no_choice(workbook):
    def add(sheet):
        sheet.parent.create_sheet("Empty", 0)
        hidden = sheet.parent.create_sheet("Lists")
        hidden.append(["a"])
        hidden.sheet_state = "hidden"

    assert_frame_equal(bn.read_table(workbook(ROWS, add)), CLEAN)


@pytest.mark.parametrize("stated", [b"A1:B2", b"A1:XFD1048576"])
def test_a_wrongly_stated_size_is_ignored(workbook, stated):
    assert_frame_equal(bn.read_table(rewrite(workbook(ROWS), b"A1:C3", stated)), CLEAN)


def test_a_far_cell_with_only_a_format_is_ignored(workbook):
    def embolden(sheet):
        sheet["XFD5000"].font = Font(bold=True)

    assert_frame_equal(bn.read_table(workbook(ROWS, embolden)), CLEAN)


def test_a_far_value_is_refused(workbook):
    path = workbook(ROWS, lambda sheet: sheet.cell(1_048_576, 16_384, "stray"))
    with pytest.raises(ValueError, match="row 1,048,576 and column 16,384, past the limit"):
        bn.read_table(path)


def test_the_limit_is_on_the_unpacked_size(workbook):
    path = workbook(ROWS)
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/media/large", "w") as part,
    ):
        for _ in range(300):
            part.write(bytes(10**6))
    with pytest.raises(ValueError, match="unpacked, the workbook is over the limit of 300 MB"):
        bn.read_table(path)


def test_other_files_are_named(read, workbook):
    for name in ("old.xls", "locked.xlsx"):
        with pytest.raises(ValueError, match="old .xls workbook or has a password"):
            read(b"\xd0\xcf\x11\xe0" + bytes(600), name=name)
    cut_short = workbook(ROWS).read_bytes()[:-99]
    broken_inside = rewrite(workbook(ROWS), b"</sheetData>", b"").read_bytes()
    for content in (b"x,y\n1,2\n", cut_short, broken_inside):
        with pytest.raises(ValueError, match="damaged or is not an xlsx"):
            read(content, name="table.xlsx")
    with pytest.raises(ValueError, match="every cell is empty"):
        bn.read_table(workbook([]))


@pytest.mark.parametrize(("number", "text"), [(1.1, "1.10"), (1, "01")])
def test_a_number_and_a_text_label_are_not_merged(workbook, number, text):
    path = workbook([["x", "k"], [1, number], [2, text], [3, number], [4, text]])
    with pytest.raises(ValueError, match=f"both '{number}' and '{text}'"):
        bn.read_table(path)
    assert bn.read_table(path, text=True)["k"].tolist() == [str(number), text] * 2
