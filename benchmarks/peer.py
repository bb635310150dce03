"""The peer for builds: the cells of a Method 1 ways sheet, written by XlsxWriter from icepool's values."""

import sys

import icepool
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name


def main(max_dice, path):
    book = xlsxwriter.Workbook(path)
    sheet, style = book.add_worksheet(), book.add_format({"num_format": "#,##0"})
    die, offset, scores = icepool.Die([0]), max_dice + 5, range(1, 6 * max_dice + 1)
    for score in scores:
        sheet.write_formula(7 + score, 0, f"=A{7 + score}+1", style, score)
        sheet.write_number(7 + score, offset, score, style)
    for dice in range(1, max_dice + 1):
        die, left = die + icepool.d6, xl_col_to_name(dice)
        for score in scores:
            row, ways = 7 + score, die.quantity(score)
            sheet.write_formula(row, dice + 1, f"=SUM({left}{row - 5}:{left}{row})", style, float(ways))
            if ways < 10**15:
                sheet.write_number(row, dice + 1 + offset, ways, style)
            else:
                sheet.write_string(row, dice + 1 + offset, str(ways), style)
    book.close()


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
