"""The tables on a page, found when they are asked for, to read or as CSV."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from pathlib import PurePath

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from extraction.access import CorpusRequest, corpus_view, document_in
from extraction.models import Corpus, Reading
from extraction.parsing.marks import MARKS
from extraction.parsing.tables.detect import PrintedTable, page_tables
from extraction.spreadsheets import writer

LONGEST_TABLE = 30
"""The most pages to look back for the start of a continued table."""
# Not "(1)", which is as often a footnote as a negative number.
_NUMBER = re.compile(r"([-−–+]?) ?\$?((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)", re.ASCII)


@require_safe
@corpus_view()
def tables_on_page(request: CorpusRequest, corpus: Corpus, key: str, number: int) -> HttpResponse:
    document = document_in(corpus, key)
    readings = Reading.objects.current_of(document).select_related("page")
    reading = get_object_or_404(readings, page__number=number)
    page = reading.page
    tables = _tables(reading)
    if tables and not tables[0].units:
        earlier = readings.filter(page__number__range=(number - LONGEST_TABLE, number - 1))
        tables[0] = _continued(tables[0], earlier.order_by("-page__number"))
    if request.GET.get("format") == "csv":
        wanted = request.GET.get("table", "1")
        table = {str(n): table for n, table in enumerate(tables, 1)}.get(wanted)
        if table is None:
            raise Http404
        return _csv(table, f"{PurePath(document.name).stem}-page-{number}-table-{wanted}.csv")
    context = {"document": document, "page": page, "reading": reading, "tables": tables}
    template = "documents/table_list.html" if request.htmx else "documents/tables.html"
    return render(request, template, context)


def _tables(reading: Reading) -> list[PrintedTable]:
    return page_tables(reading.text, bytes(reading.words), reading.page.width, reading.page.height)


def _continued(table: PrintedTable, earlier: Iterable[Reading]) -> PrintedTable:
    """Returns the table with the title and units of its first page, if it continues from there.

    A long table repeats its header on every page, but gives its title and units only once.
    """
    if table.title or not any(table.header):
        return table
    for reading in earlier:
        before = _tables(reading)
        if not before or before[-1].header != table.header:
            break
        if before[-1].title or before[-1].units:
            title = f"{before[-1].title} (continued from page {reading.page.number})".strip()
            return replace(table, title=title, units=before[-1].units)
    return table


def _csv(table: PrintedTable, name: str) -> HttpResponse:
    """Returns the table as a CSV download with one header row, so title and units are columns."""
    headers = [header or f"column {n}" for n, header in enumerate(table.header, 1)]
    seen: Counter[str] = Counter()
    columns = []
    for header in (*headers, "table", "units"):
        seen[header] += 1
        unique = header if seen[header] == 1 else f"{header} ({seen[header]})"
        columns.append(writer.Column(unique, "string", ""))
    rows = [[label, *map(_figure, cells), table.title, table.units] for label, *cells in table.rows]
    return HttpResponse(
        writer.to_bytes(writer.Table("table", tuple(columns), rows), "csv"),
        content_type=writer.CONTENT_TYPES["csv"],
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def _figure(cell: str) -> writer.Cell:
    if not (match := _NUMBER.fullmatch(MARKS.sub("", cell).strip() or cell)):
        return cell
    return Decimal("-" * (match[1] not in "+") + match[2].replace(",", ""))


urlpatterns = [
    path("documents/<key>/pages/<int:number>/tables/", tables_on_page, name="page_tables")
]
