"""Writes small tables, and runs the commands that read them, for the tests beside it."""

import io

import openpyxl
from django.core.management import call_command


def workbook(**sheets):
    """Each sheet is a list of rows. A cell may be a pair of its value and its number format."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, lines in sheets.items():
        sheet = book.create_sheet(title)
        for number, line in enumerate(lines, 1):
            for column, value in enumerate(line, 1):
                if isinstance(value, tuple):
                    sheet.cell(number, column, value[0]).number_format = value[1]
                else:
                    sheet.cell(number, column, value)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def saved(folder, content):
    path = folder / ("table.csv" if isinstance(content, str) else "table.xlsx")
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def said(command, *arguments):
    """Returns what the command says on standard error."""
    call_command(command, *arguments, stderr=(messages := io.StringIO()))
    return messages.getvalue()
