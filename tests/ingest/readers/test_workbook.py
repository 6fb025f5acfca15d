import datetime
import zipfile

import openpyxl
import pytest
import xlsxwriter

from fourcounts.base import database
from fourcounts.base.errors import InputError
from fourcounts.ingest import readers
from harness.writers import workbook
from tests.ingest.readers.support import read, refusal, write

HEADER = ["item_id", "label"]
TYPED = [
    (4.0, "General", "4"),
    (4, "0.00", "4"),
    (7, "00000", "00007"),
    ("007", "@", "007"),
    (1.1, "0.00", "1.10"),
    (0.12345, "0.00", "0.12345"),
    (0.7 - 0.4, "General", "0.3"),
    (1e-7, "General", "0.0000001"),
    (123456789012345, "General", "123456789012345"),
    (1234.5, "#,##0.00", "1234.5"),
    (0.855, "0%", "85.5%"),
    (1, "0%", "100%"),
    (85, '0"%"', "85"),
    (True, "General", "true"),
    (datetime.date(2024, 2, 1), "dd/mm/yyyy", "2024-02-01"),
    (datetime.datetime(2024, 2, 1, 9, 30), "m/d/yy h:mm", "2024-02-01 09:30:00"),
    (datetime.time(9, 30), "h:mm", "09:30:00"),
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "m.xlsx"


def edited(path, rows, *merges):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merges:
        book.active.merge_cells(cells)
    book.save(path)
    return path


@pytest.mark.parametrize("date_1904", [False, True])
def test_typed_cells_read_as_they_are_shown(path, date_1904):
    with xlsxwriter.Workbook(path, {"date_1904": date_1904}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "label")
        for row, (value, shown_as, _) in enumerate(TYPED, 1):
            sheet.write(row, 0, value, book.add_format({"num_format": shown_as}))
    assert [text for _, text in read(path)[1]] == [text for *_, text in TYPED]


def test_titles_margins_and_blank_rows_are_passed_over(path):
    rows = [["Results"], ["Made", "March"], [], [None, "Item ID", "Label"], [None, "a", "x"], []]
    edited(path, [*rows, [None, "b"]], "A1:C1")
    assert read(path) == (HEADER, [(5, "a", "x"), (7, "b", None)])


def test_a_formula_gives_its_stored_value_or_error(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "label")
        for row, value in enumerate(["spam", 0, 2, "#N/A"], 1):
            sheet.write_formula(row, 0, "=B1", None, value)
    assert read(path)[1] == [(2, "spam"), (3, "0"), (4, "2"), (5, "#N/A")]


def test_a_formula_that_was_never_calculated_is_refused(path):
    rows = [HEADER, ["a", "=1+1"]]
    assert "formula in B2" in refusal(edited(path, rows))
    assert "formula in B2" in refusal(workbook(path, items=rows))


def test_merged_cells(path):
    rows = [["item_id", "Answer"], [None, "label"], ["a", "x"], ["b"], ["c"]]
    expected = [(3, "a", "x"), (4, "b", "x"), (5, "c", None)]
    assert read(edited(path, rows, "A1:A2", "B3:B4")) == (HEADER, expected)
    assert "row 5: the cells A5:B5 are merged" in refusal(edited(path, rows, "A1:A2", "A5:B5"))


def test_the_sheet_is_chosen_by_its_columns_or_by_name(path):
    first, second = [HEADER, ["a", "x"]], [HEADER, ["b", "y"]]
    workbook(path, empty=[], codes=[["label", "meaning"], ["x", "ex"]], items=first)
    assert read(path)[1] == [(2, "a", "x")]
    assert "sheet `empty` is empty" in refusal(path, sheet="empty")
    workbook(path, March=first, April=second)
    assert "2 sheets (March, April)" in refusal(path)
    assert read(path, sheet="april")[1] == [(2, "b", "y")]
    assert "Did you mean `April`?" in refusal(path, sheet="Apirl")


def test_the_answers_are_not_taken_for_predictions(path):
    workbook(path, answers=[HEADER, ["a", "x"]], model=[["item_id", "guess"], ["a", "y"]])
    con = database.connect()
    assert readers.load(con, path, shown="m", expected=HEADER, role="references").columns == HEADER
    with pytest.raises(InputError, match="2 sheets"):
        readers.load(con, path, shown="m", expected=HEADER, role="predictions")


def test_what_is_no_workbook_is_refused(tmp_path, path):
    assert "not an Excel workbook" in refusal(write(tmp_path, "item_id,label\n", "m.xlsx"))
    assert "has a password" in refusal(write(tmp_path, b"\xd0\xcf\x11\xe0", "m.xlsx"))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(129 << 20))
    assert "unpacks to over 128 MiB" in refusal(path)


def rewritten(path, before, after):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert before in parts["xl/worksheets/sheet1.xml"]
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content.replace(before, after) if "sheet1" in name else content)
    return path


def test_no_row_is_lost_to_a_wrong_size_or_order(path):
    rows = [HEADER, ["a", "x"], ["b", "y"]]
    short = rewritten(workbook(path, items=rows), b'ref="A1:B3"', b'ref="A1:A2"')
    assert read(short)[1] == [(2, "a", "x"), (3, "b", "y")]
    assert "damaged" in refusal(rewritten(path, b'<row r="2"', b'<row r="9"'))


def test_a_number_that_is_no_date_stays_a_number(path):
    with xlsxwriter.Workbook(path) as book:
        sheet, date = book.add_worksheet(), book.add_format({"num_format": "yyyy-mm-dd"})
        sheet.write(0, 0, "label")
        sheet.write(1, 0, 20240201, date)
        sheet.write_formula(2, 0, "=B1", date, "#VALUE!")
        sheet.write_string(3, 0, "#VALUE!", date)
    assert read(path)[1] == [(2, "20240201"), (3, "#VALUE!"), (4, "#VALUE!")]


def test_a_date_that_was_never_calculated_is_refused(path):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write(1, 0, "=TODAY()", book.add_format({"num_format": "yyyy-mm-dd"}))
    assert "formula in A2" in refusal(path)
