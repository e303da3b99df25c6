"""Transactions as people save them give one table, or a message where they are ambiguous."""

import io

import pandas as pd
import pytest
import xlsxwriter

from tracer.errors import TracerError
from tracer.table.inference.table_reader import read_table
from tracer.table.options import ReadOptions, TableRequirements

REQUIREMENTS = TableRequirements(has_target=False, transactions=True)
LETTERS = ["ACD", "BCE", "ABCE", "BE"]
GROCERIES = [["bánh mì", "sữa"], ["bánh mì", "trứng gà", "bia"], ["sữa"], ["sữa", "bia"]]


def read_source(source, **options):
    if isinstance(source, str):
        source = source.replace(" / ", "\n") + "\n"
    return read_table(source, ReadOptions(**options), REQUIREMENTS)


def read_sets(source, **options):
    transactions = read_source(source, **options).transactions
    return [{transactions.items[code] for code in row} for row in transactions.rows]


@pytest.mark.parametrize(
    "text",
    [
        "A,C,D / B,C,E / A,B,C,E / B,E",
        "A,C,D, / B,C,E, / A,B,C,E / B,E,,",
        "A;C;D / B;C;E / A;B;C;E / B;E",
        "A\tC\tD / B\tC\tE / A\tB\tC\tE / B\tE",
        "A C D / B C E / A B C E / B E",
        "ACD / BCE / ABCE / BE",
        "A-C-D / B-C-E / A-B-C-E / B-E",
        "TID,Items / 1,A + C + D / 2,B + C + E / 3,A + B + C + E / 4,B + E",
        "Items / A C D / B C E / A B C E / B E",
        "TID Items / 1 A C D / 2 B C E / 3 A B C E / 4 B E",
        "10 A C D / 20 B C E / 30 A B C E / 40 B E",
        "T1: A, C, D / T2: B, C, E / T3: A, B, C, E / T4: B, E",
        "T1 A, C, D / T2 B, C, E / T3 A, B, C, E / T4 B, E",
        "T1 = {A, C, D} / T2 = {B, C, E} / T3 = {A, B, C, E} / T4 = {B, E}",
        "1. A C D / 2. B C E / 3. A B C E / 4. B E",
        "T1,A,C,D / T2,B,C,E / T3,A,B,C,E / T4,B,E",
        "Order 1,A,C,D / Order 2,B,C,E / Order 3,A,B,C,E / Order 4,B,E",
        "TID,Items / 1,A,C,D / 2,B,C,E / 3,A,B,C,E / 4,B,E",
        "TID,Items / 1,{A, C, D} / 2,{B, C, E} / 3,{A, B, C, E} / 4,{B, E}",
        'TID,Items / 1,"A, C, D" / 2,"B, C, E" / 3,"A, B, C, E" / 4,"B, E"',
        'TID,Items / 1,"A, C, D" / 2,"B C, E" / 3,"A, B; C, E" / 4,"B, E,"',
        "TID;Items / 1;A,C,D / 2;B,C,E / 3;A,B,C,E / 4;B,E",
        "TID,Items / 100,ACD / 200,BCE / 300,ABCE / 400,BE",
        "Who,What / An,A C D / Bình,B C E / Chi,A B C E / Dũng,B E",
        "Items,TID / A C D,1 / B C E,2 / A B C E,3 / B E,4",
        "STT,Mã hóa đơn,Ngày,Mặt hàng,Tổng tiền / 1,H7,1/2,A C D,5 / 2,H8,1/2,B C E,6 / "
        "3,H9,2/2,A B C E,7 / 4,H5,2/2,B E,5",
        """,items / 0,"['A', 'C', 'D']" / 1,"['B', 'C', 'E']" / 2,"['A', 'B', 'C', 'E']" / """
        '''3,"['B', 'E']"''',
        "Item 1,Item 2,Item 3,Item 4 / A,C,D, / B,C,E, / A,B,C,E / B,E,,",
        "TID,Item1,Item2,Item3,Item4 / 1,A,C,D,NaN / 2,B,C,E,NaN / 3,A,B,C,E / 4,B,E,NaN,NaN",
        "Bảng giao dịch /  / TID,Items / 1,A C D / 2,B C E / 3,A B C E / 4,B E /  / minsup = 50%",
        "Weekly shopping /  / A,C,D / B,C,E / A,B,C,E / B,E /  / Source: the lecture notes",
        "# exported / A,C,D / B,C,E /  / A,B,C,E / B,E",
        "| TID | Items | / |---|---| / | 1 | A, C, D | / | 2 | B, C, E | / | 3 | A, B, C, E | / "
        "| 4 | B, E |",
        "A,B,C,D,E / 1,0,1,1,0 / 0,1,1,0,1 / 1,1,1,0,1 / 0,1,0,0,1",
        "TID,A,B,C,D,E,Notes / -,-,-,-,-,- / 1,1,0,1,1,0,ok / 2,0,1,1,0,1,ok / 3,1,1,1,0,1,late / "
        "4,0,1,0,0,1,ok",
        'TID,Items / 1,"A / C / D" / 2,"B / C / E" / 3,"A / B / C / E" / 4,"B, / E"',
        "Alice: A, C, D / Bob: B, C, E / Carol: A, B, C, E / Dave: B, E",
        "A B C D E / 1 0 1 1 0 / 0 1 1 0 1 / 1 1 1 0 1 / 0 1 0 0 1",
        "TID,A,B,C,D,E / 1,1,,1,1 / 2,,1,1,,1 / 3,1,1,1,,1 / 4,,1,,,1 / Tổng,2,3,3,1,3",
        ",A,B,C,D,E,Total / o1,x,,x,x,,3 / o2,,x,x,,x,3 / o3,x,x,x,,x,4 / o4,,x,,,x,2",
        "A,B,C,D,E / True,False,True,True,False / False,True,True,False,True / "
        "True,True,True,False,True / False,True,False,False,True",
        "Item,T1,T2,T3,T4 / A,1,0,1,0 / B,0,1,1,1 / C,1,1,1,0 / D,1,0,0,0 / E,0,1,1,1",
        "@relation r / @attribute A {t} / @attribute B {t} / @attribute C {t} / @attribute D {t} / "
        "@attribute E {t} / @data / t,?,t,t,? / ?,t,t,?,t / t,t,t,?,t / ?,t,?,?,t",
        "Invoice,Item / 1,A / 1,C / 1,D / 2,B / 2,C / 2,E / 3,A / 3,B / 3,C / 3,E / 4,B / 4,E",
        "Mã hóa đơn,Mã hàng / 1,A / ,C / ,D / 2,B / ,C / ,E / 3,A / ,B / ,C / ,E / 4,B / ,E",
        "o1,A / o2,B / o3,A / o4,B / o1,C / o1,D / o2,C / o2,E / o3,B / o3,C / o3,E / o4,E",
        "OrderID,Product,Quantity / 7,A,1 / 7,C,2 / 7,D,1 / 8,B,1 / 8,C,5 / 8,E,1 / 9,A,1 / "
        "9,B,1 / 9,C,1 / 9,E,2 / 5,B,1 / 5,E,1",
    ],
)
def test_layouts_give_the_same_transactions(text):
    assert read_sets(text) == list(map(set, LETTERS))


@pytest.mark.parametrize(
    "text",
    [
        "bánh mì,sữa / bánh mì,trứng gà,bia / sữa / sữa,bia",
        "Giao dịch;Sản phẩm / 1;bánh mì, sữa / 2;bánh mì, trứng gà, bia / 3;Sữa / 4;sữa, bia",
        "TID,Items / 1,bánh mì - sữa / 2,bánh mì - trứng gà - bia / 3,sữa / 4,sữa - bia",
        "TID;Items / 1;bánh mì, sữa. / 2;bánh mì, trứng gà, bia / 3;sữa / 4;sữa và bia.",
        "HĐ,Tên hàng / 1,bánh mì / 1,sữa / 2,bánh mì / 2,trứng gà / 2,bia / 3,sữa / 4,sữa / 4,bia",
    ],
)
def test_item_may_have_several_words(text):
    assert read_sets(text) == list(map(set, GROCERIES))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 3 4 / 2 3 5 / 1 2 3 5 / 2 5", ["134", "235", "1235", "25"]),
        ("1,1 3 4 / 2,2 3 5 / 3,1 2 3 5 / 4,2 5", ["134", "235", "1235", "25"]),
        ("TID,Items / 1,a b / 2, / 3,a a c", ["ab", "", "ac"]),
        ("g,h / a,b,c / a,b / b,c", ["gh", "abc", "ab", "bc"]),
        ("T1,a / T2,b,c,d,e / T3,a,f / T4,f", ["a", "bcde", "af", "f"]),
        ("T1: d, c / T2: f / T3: g, a / T4: a", ["dc", "f", "ga", "a"]),
        ("c,f / b,e / f / e,c,g,a / d / b,f", ["cf", "be", "f", "ecga", "d", "bf"]),
        ("e / a,b / b / a,c", ["e", "ab", "b", "ac"]),
        ("a,b / a,b / a,b", ["ab", "ab", "ab"]),
        ("x,y,t / x,y / y,t / x", ["xyt", "xy", "yt", "x"]),
        ("a,b,c / a,b,c / a,b / c,b,a / a,c / b,c", ["abc", "abc", "ab", "abc", "ac", "bc"]),
        ("TID,a,b / 1,0,0 / 2,1,1", ["", "ab"]),
        ("TID,Items / 1,a b", ["ab"]),
        ('"a","b" / "a","c","d" / "b" / "b","c"', ["ab", "acd", "b", "bc"]),
        ("tea,jam / tea / caviar / jam", [["tea", "jam"], ["tea"], ["caviar"], ["jam"]]),
        (
            "trà đá,kem / kem / cà phê / trà đá",
            [["trà đá", "kem"], ["kem"], ["cà phê"], ["trà đá"]],
        ),
        ("T1: a, b / T2: b / T3: tea / T4: a", ["ab", "b", ["tea"], "a"]),
        ("a b / b c / g h i / a c", ["ab", "bc", "ghi", "ac"]),
        ("MONKEY / DONKEY / MAKE / MUCKY / COOKIE", ["MONKEY", "DONKEY", "MAKE", "MUCKY", "COKIE"]),
        ("TID;Items / 1;I1, I2 / 2;I2 I3", [["I1", "I2"], ["I2", "I3"]]),
        ("TID,Items / 1,p-1 p-2 / 2,p-2 p-1", [["p-1", "p-2"], ["p-1", "p-2"]]),
        ("Invoice,Item / 11,a / １１,b / 12,a / 12,c", ["ab", "ac"]),
    ],
)
def test_unusual_transactions_are_kept(text, expected):
    assert read_sets(text) == list(map(set, expected))


def test_ordinary_table_gives_attribute_items():
    text = "Day,Sky,Wind,Play / D1,sun,low,no / D2,rain,?,yes / D3,sun,high,yes / D4,sun,low,no"
    assert read_sets(text) == [
        {"Sky=sun", "Wind=low", "Play=no"},
        {"Sky=rain", "Play=yes"},
        {"Sky=sun", "Wind=high", "Play=yes"},
        {"Sky=sun", "Wind=low", "Play=no"},
    ]


def test_object_to_classify_is_no_transaction():
    text = "Sky,Wind,Play / sun,low,no / rain,low,yes / sun,high,yes / rain,high,?"
    assert read_source(text).size == len(read_sets(text)) == 3


def test_workbook_and_python_objects_are_read():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(1, 1, ["TID", "Items"])
        for number, items in enumerate(LETTERS, 1):
            sheet.write_row(1 + number, 1, [number, *items])
    lists = list(map(list, LETTERS))
    one_hot = pd.DataFrame([{item: item in row for item in "ABCDE"} for row in LETTERS])
    for source in (content.getvalue(), lists, one_hot, pd.DataFrame({"items": lists})):
        assert read_sets(source) == list(map(set, LETTERS))


def test_items_are_in_dictionary_order():
    table = read_source("i10,i2,Đào / i2,bia,em / i10,i2")
    assert table.transactions.items == ("bia", "Đào", "em", "i2", "i10")


@pytest.mark.parametrize(
    ("text", "expected_by_value"),
    [
        ("1 2 3 / 2 3 4 / 3 1", {"id-items": ["23", "34", "1"], "items": ["123", "234", "31"]}),
        ("1,2 / 1,3 / 2,3", {"pairs": ["23", "3"], "items": ["12", "13", "23"]}),
        (
            "TID,Items / 1,a b / 2,b c / 2,a c",
            {"id-items": ["ab", "bc", "ac"], "pairs": ["ab", "abc"]},
        ),
        ("a,b,c / 1,0,2 / 0,1,1 / 1,1,0", {"matrix": ["ac", "bc", "ab"]}),
        ("Shopping / a b / b c / a c", {True: ["ab", "bc", "ac"]}),
        ("tea / jam,ham / ham / jam", {True: [["jam", "ham"], ["ham"], ["jam"]]}),
        (
            "a,b / a,c / b,c / ice cream",
            {"skip": ["ab", "ac", "bc"], "read": ["ab", "ac", "bc", ["ice cream"]]},
        ),
        ("p,q / a,b / b,c / c,a", {False: ["pq", "ab", "bc", "ac"]}),
        (
            "Member,Date,Item / 1,1/2,a / 1,1/2,b / 1,3/2,c / 2,3/2,a",
            {"keep": ["ab", "c", "a"], "ignore": ["abc", "a"]},
        ),
        ("Invoice,SKU,Description / 1,7,a / 1,8,b / 2,7,a", {"SKU": ["ab", "a"]}),
    ],
)
def test_ambiguous_file_offers_each_reading(text, expected_by_value):
    with pytest.raises(TracerError) as caught:
        read_sets(text)
    assert caught.value.message("vi") != caught.value.message("en")
    results = {}
    for _, (_, option, value) in caught.value.list_alternatives("vi"):
        for key in {option, value} & expected_by_value.keys():
            results[key] = read_sets(
                text, **{option: (value,) if option in ("keep", "ignore") else value}
            )
    assert results == {key: list(map(set, rows)) for key, rows in expected_by_value.items()}


@pytest.mark.parametrize("index", [2, 4])
@pytest.mark.parametrize(
    "remark",
    ["Hết", "Week 2", "(added later)", "Tìm các tập phổ biến", "Find the sets now, please."],
)
@pytest.mark.parametrize(
    "text",
    [
        "A,C,D / B,C,E / A,B,C,E / B,E",
        "A C D / B C E / A B C E / B E",
        "ACD / BCE / ABCE / BE",
        "T1: A, C, D / T2: B, C, E / T3: A, B, C, E / T4: B, E",
        "TID,Items / 1,A C D / 2,B C E / 3,A B C E / 4,B E",
        "TID,A,B,C,D,E / 1,1,0,1,1,0 / 2,0,1,1,0,1 / 3,1,1,1,0,1 / 4,0,1,0,0,1",
    ],
)
def test_remark_is_not_read_as_a_transaction(text, remark, index):
    lines = text.split(" / ")
    lines.insert(index, remark)
    with pytest.raises(TracerError, match=f"row {index + 1} .* is unlike the transactions"):
        read_sets(" / ".join(lines))
    assert read_sets(" / ".join(lines), summary_row="skip") == list(map(set, LETTERS))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b / Day 1 / a,c / b,c / Day 2 / a,b", "rows 2 .*, 5 .* are unlike"),
        ("TID,Items", "at least one transaction"),
        ("1,0,1 / 0,1,1 / 1,1,0", "needs a header"),
        ("a,b,c / 1,0,l / 0,1,1 / 1,1,0", "row 2, column “c”: “l”"),
        ("Invoice,Item / 1,a / 1,b / ,c / 2,a", "row 4: the item has no invoice"),
        ("TID / 1 / 2 / 3", "at least one transaction"),
        ("a,b,a / 1,0,1 / 0,1,1", "“a” heads two columns"),
        ("x,s,s / x,y,y / b,s,s / x,s,y", "--layout attributes"),
    ],
)
def test_bad_file_names_the_cause(text, message):
    with pytest.raises(TracerError, match=message):
        read_sets(text)


def test_doubtful_spellings_are_reported():
    def list_warnings(text):
        return [item.arguments for item in read_source(text).diagnostics if item.is_warning]

    assert list_warnings("ice cream tea / ice cream jam / tea jam") == [{"text": "ice cream"}]
    assert list_warnings("bread,milk / bread,milk,jam / jam,braed") == [
        {"value": "braed", "usual": "bread", "row": 3}
    ]


def test_pair_with_no_positive_quantity_is_left_out():
    text = "Invoice,Item,Quantity / 1,tea,2 / 1,jam,0 / 2,tea,1 / 2,rice,3 / 3,jam,-1"
    assert read_sets(text) == [{"tea"}, {"tea", "rice"}]


def test_terminator_is_no_item():
    assert read_sets("1 3 4 -1 / 2 3 -1 / 1 2 3 -1") == [set("134"), set("23"), set("123")]
