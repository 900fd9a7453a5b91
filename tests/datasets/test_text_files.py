import csv
import io

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import bayesnotes as bn

WORDS = {
    "English": ["length (µm)", "temp °C", "kind", "Adélie", "Gentoo"],
    "Russian": ["Рост, см", "Вес, кг", "Диагноз", "болен", "здоров"],
    "Chinese": ["身高", "体重", "诊断", "患病", "健康"],
}
SAVED = [
    (language, encoding, separator, decimal)
    for language, legacy, separator, decimal in [
        ("English", "cp1252", ",", "."),
        ("Russian", "cp1251", ";", ","),
        ("Chinese", "gbk", ",", "."),
    ]
    for encoding, separator in [
        ("utf-8", separator),
        ("utf-8-sig", separator),
        (legacy, separator),
        (legacy, "\t"),
        ("utf-16", "\t"),
    ]
]
HABITS = {
    "clean": lambda lines, s: lines,
    "title": lambda lines, s: ["Survey", *lines],
    "padded title": lambda lines, s: [f"Survey{s}{s}", s + s, *lines],
    "title with a comma": lambda lines, s: ["Survey, spring", *lines],
    "title as wide as the table": lambda lines, s: ["Survey, spring, group 2", *lines],
    "title wider than the table": lambda lines, s: ["Survey, spring, group 2, 2024, v3", *lines],
    "quoted title": lambda lines, s: [f'"Survey{s} spring{s} all"{s}{s}', *lines],
    "notes": lambda lines, s: ["Survey", f"Group:{s}3", f"Date:{s}2024-05-01", "", *lines],
    "sep line": lambda lines, s: [f"sep={s}", *lines],
    "empty rows": lambda lines, s: ["", lines[0], "", *lines[1:3], s + s, " ", *lines[3:], "", s],
    "empty columns": lambda lines, s: [s + line + s + s for line in lines],
    "separator after the data": lambda lines, s: [lines[0], *(line + s for line in lines[1:])],
    "separator after the header": lambda lines, s: [lines[0] + s, *lines[1:]],
    "separator after one row": lambda lines, s: [*lines[:2], lines[2] + s, *lines[3:]],
    "spaces": lambda lines, s: [" " + line.replace(s, f" {s} ") + " " for line in lines],
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize(("language", "encoding", "separator", "decimal"), SAVED)
def test_saved_forms_give_the_clean_table(read, habit, language, encoding, separator, decimal):
    first, second, label, ill, well = WORDS[language]
    clean = pd.DataFrame(
        {first: [170.5, -1.234, 0.25, 18.0], second: [65, 7, 1200, 0], label: [ill, well] * 2}
    )
    lines = clean.to_csv(sep=separator, decimal=decimal, index=False).splitlines()
    content = "\r\n".join(HABITS[habit](lines, separator))
    assert_frame_equal(read(content, encoding), clean, check_exact=True)


@pytest.mark.parametrize("name", ["breast_cancer", "iris", "penguins", "weather"])
@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), (",", ",")])
@pytest.mark.parametrize("ending", ["\n", "\r", "\r\r\n"])
def test_bundled_tables(read, name, separator, decimal, ending):
    clean = bn.load_dataset(name)
    content = clean.to_csv(sep=separator, decimal=decimal, index=False, lineterminator=ending)
    assert_frame_equal(read(f"A title{ending}{content}", name="Мои 数据.CSV"), clean)


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("x\xa0,\u3000y\n\u30001.5\xa0,\u200ba\u3000\n", {"x": [1.5], "y": ["a"]}),
        ('x, y\n1, "a, b" \n2,"say ""c""\r\nd"\n', {"x": [1, 2], "y": ["a, b", 'say "c"\nd']}),
        ('"x\n(cm)",y\n1,5" nail\n', {"x\n(cm)": [1], "y": ['5" nail']}),
        (
            "x,y\n1,NA\n2,None\n3,null\n4,nan\n",
            {"x": [1, 2, 3, 4], "y": ["NA", "None", "null", "nan"]},
        ),
        ("x,y\n1,TRUE\n2,false\n", {"x": [1, 2], "y": [True, False]}),
        (
            'x,k,y\n8,"a|2",9\n7,"b|3",5\n6,"a|3",4\n',
            {"x": [8, 7, 6], "k": ["a|2", "b|3", "a|3"], "y": [9, 5, 4]},
        ),
        ("x,y\n1,a;b\n2,c;d\n", {"x": [1, 2], "y": ["a;b", "c;d"]}),
        ("id;name\n1;Aa, B\n2;Cc, D\n", {"id": [1, 2], "name": ["Aa, B", "Cc, D"]}),
        (",x,y\n0,1.5,a\n1,2.5,b\n", {"column A": [0, 1], "x": [1.5, 2.5], "y": ["a", "b"]}),
        ("By:,Aa\nDate:,1 May\nx,y\n1,a\n2,b\n", {"x": [1, 2], "y": ["a", "b"]}),
        ("x,y\n1,None\n2,1\n3,и\u0306\n", {"x": [1, 2, 3], "y": ["None", "1", "й"]}),
        ("x,y\noops,a\n2,b\n3,a\n", {"x": ["oops", 2, 3], "y": ["a", "b", "a"]}),
        ("x,y\nNA,a\n2,b\n3,c\n", {"x": [float("nan"), 2, 3], "y": ["a", "b", "c"]}),
        ("x,y\n1,a\nx,y\n2,b\n", {"x": [1, "x", 2], "y": ["a", "y", "b"]}),
        ("x,y,\n1,a,\n2,b,\n,,\n3,,\n", {"x": [1, 2, 3], "y": ["a", "b", float("nan")]}),
        ("x,y\n1,a\n ", {"x": [1], "y": ["a"]}),
        ("x,y\n1,total\n2,a\n3,total\n", {"x": [1, 2, 3], "y": ["total", "a", "total"]}),
        ("x\n1.5\n\n2\n", {"x": [1.5, 2]}),
        ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
        ("x\n1\n2,5\n3\n", {"x": [1, 2.5, 3]}),
        ("x\n1\n2,5\n3,5\n", {"x": [1, 2.5, 3.5]}),
        ('x\n"1,200.5"\n3\n', {"x": [1200.5, 3]}),
        ("Title\n\nx\n1\n2\n", {"x": [1, 2]}),
        ("name\nAa\nBb, C\nDd\n", {"name": ["Aa", "Bb, C", "Dd"]}),
        ("name,x\nAa,#N/A\nBb,2\nCc,3\n", {"name": ["Aa", "Bb", "Cc"], "x": ["#N/A", 2, 3]}),
        ("x,y\n.5,a\n0.5,b\n.5,a\n", {"x": [0.5] * 3, "y": ["a", "b", "a"]}),
        ("Title\nx,y\n1,a\n", {"x": [1], "y": ["a"]}),
        ("x,y\n1,5\n2,7\n", {"x": [1, 2], "y": [5, 7]}),
        ("x|by, y\n1|Aa, B\n2|Cc, D\n", {"x": [1, 2], "by, y": ["Aa, B", "Cc, D"]}),
        ("Title\n\nkind\n" + "a\nb\n" * 4, {"kind": ["a", "b"] * 4}),
        ("Title\n\nday\n2024-05-01\n2024-05-02\n", {"day": ["2024-05-01", "2024-05-02"]}),
        ("k,2024-05-01\na,1.5\nb,2\n", {"k": ["a", "b"], "2024-05-01": [1.5, 2]}),
        ("x|by, y\n1,5|a\n2,5|b\n", {"x": [1.5, 2.5], "by, y": ["a", "b"]}),
        ("x, cm|y\n1,5|a\n2,5|b\n3,5|a\n", {"x, cm": [1.5, 2.5, 3.5], "y": list("aba")}),
    ],
)
def test_small_tables(read, content, columns):
    assert_frame_equal(read(content), pd.DataFrame(columns))


@pytest.mark.parametrize(
    ("content", "cause", "argument", "columns"),
    [
        ("1.5,a\n2.5,b\n", "row 1 .* looks like data", {"header": False},
         {"column A": [1.5, 2.5], "column B": ["a", "b"]}),
        ("1,5;a\n2,5;b\n", "row 1 .* looks like data", {"header": False},
         {"column A": [1.5, 2.5], "column B": ["a", "b"]}),
        ("u,a\nv,a\nu,b\n", "row 1 .* looks like data", {"header": False},
         {"column A": ["u", "v", "u"], "column B": ["a", "a", "b"]}),
        ("Aa,f\nBb,m\nCc,f\n", "row 1 .* looks like data", {"header": False},
         {"column A": ["Aa", "Bb", "Cc"], "column B": ["f", "m", "f"]}),
        ("1.5.2024;a\n2.5.2024;b\n", "row 1 .* looks like data", {"header": False},
         {"column A": ["1.5.2024", "2.5.2024"], "column B": ["a", "b"]}),
        ("Title\nday\n1.5.2024\n2.5.2024\n", "row 1 .* or row 2", {"header": 2},
         {"day": ["1.5.2024", "2.5.2024"]}),
        ("60+,a\n18-25,b\n60+,b\n26-35,a\n18-25,a\n", "row 1 .* like data", {"header": False},
         {"column A": ["60+", "18-25", "60+", "26-35", "18-25"], "column B": list("abbaa")}),
        ("a\nb\na\n", "row 1 .* looks like data", {"header": False}, {"column A": list("aba")}),
        ("Title\nkind\n" + "a\nb\n" * 4, "row 1 .* or row 2", {"header": 2},
         {"kind": ["a", "b"] * 4}),
        ("Weather,May\nsky,play\n" + "sun,no\nrain,yes\n" * 4, "row 1 .* or row 2", {"header": 2},
         {"sky": ["sun", "rain"] * 4, "play": ["no", "yes"] * 4}),
        ("My fish\n\nx kind\n1.5 a\n2.5 b\n", "row 1 .* or row 3", {"header": 3},
         {"x": [1.5, 2.5], "kind": ["a", "b"]}),
        ("Fish data\nx kind\n1.5 a\n2.5 b\n", "row 1 .* or row 2", {"header": 2},
         {"x": [1.5, 2.5], "kind": ["a", "b"]}),
        ("x,name\noops,Aa\n2,Bb\n3,Cc\n", "row 1 .* or row 2", {"header": 1},
         {"x": ["oops", 2, 3], "name": ["Aa", "Bb", "Cc"]}),
        ("Fish;\nGroup:;3\n\n1,5;a\n2,5;b\n3;b\n", "row 4 .* looks like data", {"header": False},
         {"column A": [1.5, 2.5, 3], "column B": ["a", "b", "b"]}),
        (",a\n1.5,b\n2.5,a\n", "row 2 .* looks like data", {"header": False},
         {"column A": [float("nan"), 1.5, 2.5], "column B": ["a", "b", "a"]}),
        ("x,y\n1,01\n2,1\n3,01\n4,1\n", "both '1' and '01'", {"text": True},
         {"x": list("1234"), "y": ["01", "1"] * 2}),
        ("k,2019,2020\na,1,2\n", "looks like data", {"header": 1},
         {"k": ["a"], "2019": [1], "2020": [2]}),
        ("x,,z\n1,2,a\n", "row 2 .* looks like data", {"header": 1},
         {"x": [1], "column B": [2], "z": ["a"]}),
        ("x,,z\na,b,c\nd,e,f\n", "row 1 .* or row 2", {"header": 1},
         {"x": ["a", "d"], "column B": ["b", "e"], "z": ["c", "f"]}),
        (",label\na,spam\nb,ham\nc,ham\n", "row 1 .* or row 2", {"header": 1},
         {"column A": list("abc"), "label": ["spam", "ham", "ham"]}),
        ("sky,wind,,\na,b,c,d\ne,f,g,h\n", "row 1 .* or row 2", {"header": 1},
         {"sky": ["a", "e"], "wind": ["b", "f"], "column C": ["c", "g"], "column D": ["d", "h"]}),
        ("heat\twind\tplay\n85\t\tweak\tno\n70\t\tgale\tno\n", "several tabs", {"separator": " "},
         {"heat": [85, 70], "wind": ["weak", "gale"], "play": ["no", "no"]}),
        ("size,mass\nx,y\n2,4\n3,5\n", "row 1 .* or row 2", {"header": 2},
         {"x": [2, 3], "y": [4, 5]}),
        ("Title\n\nname\nAa\n", "row 1 .* or row 3", {"header": 3}, {"name": ["Aa"]}),
        ("Fish,2024\nx,y\n1,a\n2,b\n", "row 1 .* or row 2", {"header": 2},
         {"x": [1, 2], "y": ["a", "b"]}),
        ("Title\nx\n1\n2\n", "row 1 .* or row 2", {"header": 2}, {"x": [1, 2]}),
        ("Рост, см\n170,5\n180,5\n", "one cell or two", {"separator": ";"},
         {"Рост, см": [170.5, 180.5]}),
        ("name\nAa, B\nCc, D\n", "one cell or two", {"separator": ";"},
         {"name": ["Aa, B", "Cc, D"]}),
    ],
)  # fmt: skip
def test_a_doubt_names_the_argument_that_settles_it(read, content, cause, argument, columns):
    with pytest.raises(ValueError, match=f"{cause}.*{next(iter(argument))}="):
        read(content)
    assert_frame_equal(read(content, **argument), pd.DataFrame(columns))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x,y\n1,a\n\n2,5,b\n3,c\n", r"row 4 \('2 \| 5 \| b'\) has 3 cell"),
        ("x,y\n1,5,a\n2,5,b\n3,5,c\n", "row above names 2 of its 3 cells"),
        ("x,y\n1,5,a\n2,5,b\n3,5,c\n", "Add the missing names in the file"),
        ("x,y,z\n1,2,a\n3,b\n4,5,c\n", "row 3 .* has 2 cell"),
        ("x,y,note\n1,2,\n3,5,4,\n5,6,\n", "row 3 .* has 4 cell"),
        ("x,y\n" + "1,a\n" * 1000 + "2,b,,c\n", "row 1002 .* has 4 cell"),
        ("x,y,z\n" + "1,2,a\n" * 20 + "3,b\n", "row 22 .* has 2 cell"),
        ('x,y\n1,a\n2,"b\n3,c\n', "row 3 opens a quotation mark"),
        ('x,y\n1,"a\n2,"b\n3,c\n', "row 2 opens a quotation mark"),
        ('x,y\n1,"a\n' + "2,b\n" * 50_000, "quotation mark"),
        ("x,y,x \n1,2,3\n", "columns A and C are both named 'x'"),
        ("", "every cell is empty"),
        (",,\n \n", "every cell is empty"),
        ("x,y\n1,a\0b\n", "zero bytes|neither text"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "neither text"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_faulty_file_is_refused(read, content, cause):
    with pytest.raises(ValueError, match=f"table.csv: .*({cause})"):
        read(content)


@pytest.mark.parametrize(
    "content", ["ill,\nwell,1.5\nwell,2.5\n", "A:,1\nB:,2\nC:,3\n", "a,\n\nb,1\n\na,2\n"]
)
def test_with_no_header_a_first_row_of_data_is_kept(read, content):
    labels = [line.split(",")[0] for line in content.split()]
    assert read(content, header=False)["column A"].tolist() == labels


def test_a_title_over_one_column_with_no_header(read):
    assert read("Title\n\n1.5\n2.5\n3\n", header=False)["column A"].tolist() == [1.5, 2.5, 3]


@pytest.mark.parametrize("title", ["", "Heights\n\n"])
def test_whole_numbers_round_a_comma_may_be_one_column_or_two(read, title):
    content = title + "170,5\n-82,25\n"
    with pytest.raises(ValueError, match="'170,5' may be one cell or two"):
        read(content, header=False)
    for one in [{"separator": ";"}, {"decimal": ","}]:
        assert read(content, header=False, **one).to_numpy().tolist() == [[170.5], [-82.25]]
    assert read(content, header=False, separator=",").to_numpy().tolist() == [[170, 5], [-82, 25]]


def test_excel_drops_separators_from_a_block_of_rows(read):
    table = read("x,y,note\n1,a,odd\n" + "2,b,\n" * 14 + "3,c\n" * 16 + "4,d,odd\n")
    assert table["x"].tolist() == [1] + [2] * 14 + [3] * 16 + [4]
    assert table["note"].notna().sum() == 2


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251", "utf-16"])
def test_the_first_letter_beyond_ascii_may_come_late(read, encoding):
    table = read("x,y\n" + "1.5,healthy\n" * 30_000 + "2.5,болен гриппом\n", encoding)
    assert table["y"].iloc[-1] == "болен гриппом"


@pytest.mark.parametrize(("language", "encoding"), [("Russian", "cp1251"), ("Chinese", "gbk")])
def test_a_header_among_english_labels(read, language, encoding):
    names = WORDS[language][:3]
    assert list(read(";".join(names) + "\n" + "1;2;healthy\n" * 100, encoding)) == names


@pytest.mark.parametrize("labels", [["ДА", "НЕТ"], ["БРАК", "НОРМА"], ["ИСТИНА", "ЛОЖЬ"]])
def test_capital_russian_labels_under_a_latin_header(read, labels):
    table = read("x;class\n" + "".join(f"1;{label}\n" for label in labels * 20), "cp1251")
    assert table["class"].tolist() == labels * 20


@pytest.mark.parametrize(
    ("labels", "encoding"),
    [
        (["м", "ж"], "cp1251"),
        (["ЛОЖЬ"], "cp1251"),
        (["мужской", "женский"], "cp866"),
        (["мужской", "женский"], "koi8-r"),
    ],
)
def test_an_unsure_encoding_shows_both_readings(read, labels, encoding):
    content = "x;class\n" + "".join(f"1;{label}\n" for label in labels * 20)
    with pytest.raises(ValueError, match="encoding=.* holds .*encoding=.* holds") as refusal:
        read(content, encoding)
    assert labels[0] in str(refusal.value)
    assert read(content, encoding, encoding=encoding)["class"].tolist() == labels * 20


def test_one_character_is_never_misread(read):
    for byte in range(0xA1, 0x100):  # 0xE0 is a word in both French and Russian
        cell = f"18 {bytes([byte]).decode('cp1252')} 25"
        with pytest.raises(ValueError, match="encoding is not certain"):
            read(f"x;age\n1;{cell}\n", "cp1252")


def test_the_readings_show_the_place_where_they_differ(read):
    with pytest.raises(ValueError, match="encoding is not certain") as refusal:
        read("x;the price that the fish had at the market last week (£)\n1;2\n", "cp1252")
    for encoding, letter in {"cp1252": "£", "cp1251": "Ј"}.items():
        assert f"\"{encoding}\" it holds 'e market last week ({letter})'" in str(refusal.value)


def small_table(words):
    feature, name, first, second = words.split()
    return f"{feature};{name}\n1;{first}\n2;{second}\n", {feature: [1, 2], name: [first, second]}


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("Давление Город Москва Тверь", "mac-cyrillic"),
        ("рост класс груша яблоко", "mac-cyrillic"),
        ("Зріст Місто високий низький", "mac-cyrillic"),
        ("давление диагноз болен здоров", "koi8-r"),
        ("Температура Диагноз Нет Да", "koi8-r"),
        ("Возраст Город Груша Яблоко", "koi8-r"),
        ("x class Так Ні", "koi8-u"),
        ("גובה משקל חולה בריא", "cp1255"),
        ("ขนาด กระดาษ ใหญ่ เล็ก", "cp874"),
        ("Höhe Qualität groß männlich", "mac-roman"),
        ("x name Cían Bob", "mac-roman"),
        ("Długość Płeć mały duży", "cp1250"),
        ("Ağırlık Sınıf düşük yüksek", "cp1254"),
        ("Μήκος Διάγνωση ασθενής υγιής", "cp1253"),
        ("몸무게 진단 양성 음성", "euc-kr"),
        ("血圧 種類 陽性 陰性", "shift-jis"),
        ("體重 診斷 患病 健康", "big5"),
        ("Światło Płeć piątek koreański", "cp852"),
        ("タイ 中国語 木曜日 パスカル", "euc-jp"),
    ],
)
def test_another_encoding_is_not_taken_for_excels(read, words, encoding):
    content, columns = small_table(words)
    with pytest.raises(ValueError, match="encoding is not certain"):
        read(content, encoding)
    assert read(content, encoding, encoding=encoding).to_dict("list") == columns


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("РОСТ КЛАСС ЯБЛОКО ГРУША", "cp1251"),
        ("Зріст Місто високий низький", "cp1251"),
        ("x class 男 女", "gbk"),
        ("x class 健康 患病", "gbk"),
        ("长度 类别 鲈鱼 鲑鱼", "gbk"),
        ("身高 诊断 合格 不合格", "gbk"),
        ("长度 比特 兆瓦 毫米汞柱", "gbk"),  # the bytes of 兆瓦 are Russian capitals too
        ("Âge Espèce échoué réussi", "cp1252"),
        ("Höhe Qualität groß männlich", "cp1252"),
    ],
)
def test_a_few_words_from_excel_need_no_argument(read, words, encoding):
    content, columns = small_table(words)
    assert read(content, encoding).to_dict("list") == columns


@pytest.mark.parametrize("name", ["health_survey", "spam", "penguins", "weather"])
@pytest.mark.parametrize(
    ("encoding", "style"),
    [("utf-16", {"sep": "\t"}), ("cp1251", {"sep": ";", "decimal": ","}),
     ("utf-8-sig", {"quoting": csv.QUOTE_ALL}), ("utf-8", {"sep": " ", "na_rep": "NaN"})],
)  # fmt: skip
def test_bundled_tables_in_other_styles(read, name, encoding, style):
    clean = bn.load_dataset(name)
    if "na_rep" in style:  # among labels, NaN would be a label
        clean = clean.dropna(subset=clean.select_dtypes(exclude="number").columns)
        clean = clean.reset_index(drop=True)
    table = read(clean.to_csv(index=False, **style), encoding)
    assert_frame_equal(table, clean, check_dtype=False)


@pytest.mark.parametrize("separator", " \t;,")
def test_row_names_from_r(read, separator):
    content = '"x"|"kind"\n"1"|5.1|"sea bass"\n"7"|4.9|"salmon"\n'.replace("|", separator)
    expected = pd.DataFrame({"column A": [1, 7], "x": [5.1, 4.9], "kind": ["sea bass", "salmon"]})
    assert_frame_equal(read(content), expected)
    assert_frame_equal(read(content, header=1), expected)


@pytest.mark.parametrize("separator", " \t")
def test_row_names_from_r_without_quotation_marks(read, separator):
    table = read("x|kind\n1|5.1|a\n2|4.9|b\n".replace("|", separator))
    assert table.to_dict("list") == {"column A": [1, 2], "x": [5.1, 4.9], "kind": ["a", "b"]}


def test_row_names_from_r_beside_a_name_with_a_space(read):
    table = read("sepal length\tkind\n1\t5.1\ta\n2\t4.9\tb\n")
    assert list(table) == ["column A", "sepal length", "kind"]


def test_encoding_overrides(read):
    assert read("x;вид\n1;да\n", "koi8-r", encoding="koi8-r")["вид"][0] == "да"
    assert list(read("x,y\n1,a\n", "utf-8-sig", encoding="utf-8")) == ["x", "y"]
    with pytest.raises(ValueError, match="not utf-8 text.*encoding="):
        read("x;вид\n1;да\n", "cp1251", encoding="utf-8")


def test_text_keeps_every_cell(read):
    table = read('id,name,mark,note\n007,NA,"1,234",\n7, true ,1.50,\n', text=True).fillna("")
    assert table.to_numpy().tolist() == [["007", "NA", "1,234", ""], ["7", "true", "1.50", ""]]


def test_a_header_alone_is_an_empty_table(read):
    table = read("key,mark\n", text=True).fillna("")
    assert (list(table), len(table)) == (["key", "mark"], 0)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    labels=st.lists(st.text('ab я中,;\t|"\n#', max_size=6), min_size=1, max_size=8),
    separator=st.sampled_from(",;\t"),
)
def test_any_labels_survive(read, labels, separator):
    labels = [f"k{label}z" for label in labels]
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([("x", "label"), *enumerate(labels)])
    clean = pd.DataFrame({"x": range(len(labels)), "label": labels})
    assert_frame_equal(read(content.getvalue()), clean)


@pytest.mark.parametrize(
    "argument",
    [{"header": 0}, {"header": True}, {"header": 1.0}, {"header": 9}, {"separator": ", "},
     {"decimal": ";"}, {"encoding": "none"}, {"encoding": 8}, {"sheet": "Sheet1"}],
)  # fmt: skip
def test_a_bad_argument_is_named(read, argument):
    with pytest.raises(ValueError, match=rf"(^|: ){next(iter(argument))}\b"):
        read("x,y\n1,a\n", **argument)


@pytest.mark.parametrize("path", ["absent.csv", ".", 3, None])
def test_a_bad_path_is_named(path):
    cause = f"^{path}: there is no such file" if isinstance(path, str) else "^path must be"
    with pytest.raises(ValueError, match=cause):
        bn.read_table(path)


def test_the_size_limit(tmp_path, read):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(300_000_001)
    with pytest.raises(ValueError, match="limit of 300 MB"):
        bn.read_table(tmp_path / "large.csv")
    with pytest.raises(ValueError, match="limit of 50,000,000 cells"):
        read("x,y\n" + "1,2\n" * 10_000 + "," * 10_000 + "stray")


@pytest.mark.parametrize("end", [";", ";;;", "\t\t"])
@pytest.mark.parametrize("comma", [",", ", "])
@pytest.mark.parametrize("table", ["x,y,kind 1.5,2,a 2.5,3,b 4,5.5,a", "wind,play calm,no gale,no"])
def test_commas_are_not_hidden_by_a_separator_at_the_end_of_each_row(read, table, comma, end):
    rows = table.split()
    content = "".join(row.replace(",", comma) + end + "\n" for row in rows)
    with pytest.raises(ValueError, match="each row ends in .*, but has commas.*delete"):
        read(content)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["x, cm", "1,5", "2,25", "3"], [1.5, 2.25, 3]),
        (["name", "Lee, A", "Roy, B", "Kim, C"], ["Lee, A", "Roy, B", "Kim, C"]),
    ],
)
def test_one_column_with_commas_before_empty_columns(read, cells, values):
    assert read("".join(f"{cell};;\n" for cell in cells)).to_dict("list") == {cells[0]: values}


def test_whole_numbers_under_a_stated_header_of_numbers(read):
    table = read("0,1\n170,1\n180,0\n165,1\n", header=1)
    assert table.to_dict("list") == {"0": [170, 180, 165], "1": [1, 0, 1]}


def test_a_semicolon_after_a_grade_is_not_a_separator(read):
    table = read("x,note\n1,E; bad\n2,-; none\n3,+; ok\n")
    assert table.to_dict("list") == {"x": [1, 2, 3], "note": ["E; bad", "-; none", "+; ok"]}


@pytest.mark.parametrize("mark", ["NA", "?", "N/A"])
@pytest.mark.parametrize("fit", [bn.fit_gaussians, bn.fit_naive_bayes])
def test_a_mark_for_a_missing_label_is_not_fitted_as_a_class(read, fit, mark):
    table = read(f"x,sex\n1,f\n2,f\n3,{mark}\n4,m\n6,m\n7,m\n9,{mark}\n").dropna()
    with pytest.raises(ValueError, match="usually marks a missing value") as refusal:
        fit(table[["x"]], table["sex"])
    table = eval(str(refusal.value).split("use ")[1].split(". If")[0], {"table": table})
    problem = fit(table[["x"]], table["sex"])
    assert dict(zip(problem.classes, problem.priors)) == {"f": 0.4, "m": 0.6}
