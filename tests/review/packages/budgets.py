"""An invented budget, and its grid as a browser would send it."""

from decimal import Decimal

from django.test import Client
from lxml import etree, html

from extraction.costings import Costing, Yield
from extraction.set_aside import SetAside
from review.acts.decisions import judge_acts
from review.method.packages import Package
from tests.factories import make_document, make_run, mention
from tests.review.coding.coders import rows

BUDGET = "Autumn Budget 2024"
YEARS = ("2024-25", "2025-26", "2026-27")
# The United States' fiscal year, which the tests' corpus has, begins on 1 October.
FIRST, SECOND, THIRD = (f"in{year}-10-01" for year in (2024, 2025, 2026))
DEFAULTS = {
    "date_announced": "2024-10-30",
    "date_effective": "2025-01-01",
    "motivation": "long_run",
}
PAYROLL, FUEL, WINE, STAMPS = "Payroll levy", "Fuel duty", "Wine duty", "Stamp fees"


def costing(*amounts, unit="millions"):
    """One figure is a full year's, and several are a path."""
    periods = YEARS if len(amounts) > 1 else [""]
    return Costing(tuple(map(Yield, periods, map(Decimal, amounts))), unit, "USD")


def dated(period, amount):
    return Costing((Yield(period, Decimal(amount)),), "millions", "USD")


def measure(name, *amounts, package=BUDGET, year=2024, **fields):
    quotes = fields.pop("quotes", [f"{name} changes in {package}."])
    stated = costing(*amounts) if amounts else None
    fields = {"instrument": "consumption", "announced": True, "costing": stated} | fields
    return mention(name, year, *quotes, package=package, **fields)


def total(*amounts, name="Total tax policy decisions", instrument="unspecified_tax", **fields):
    return measure(name, *amounts, instrument=instrument, set_aside=SetAside.TOTAL, **fields)


def file_budget(corpus, *mentions, more=()):
    """Files the mentions, from a document with a page for each quote. Returns the acts by name."""
    quotes = dict.fromkeys(quote for one in mentions for quote in one.passages)
    document = make_document(corpus, *quotes, *more, year=mentions[0].year)
    make_run(document, *mentions)
    acts = corpus.acts.live().filter(evidence__document=document)
    return {act.name: act for act in acts}


def small_budget(corpus, accepted_by=None):
    acts = file_budget(
        corpus,
        measure(STAMPS, direction=1, breadth=0.2),
        measure(WINE, 10, 20, 20),
        measure(FUEL, -100, -300, 0, quotes=["Fuel duty is frozen.", "Road fuel pays less."]),
        measure(PAYROLL, 0, 2000, 2100, instrument="payroll"),
        total(-80, 1750, 2150),
        more=["A toll on bridges is new."],
    )
    if accepted_by:
        judge_acts(acts=list(corpus.acts.offered()), value="accepted", by=accepted_by)
    return acts


def grid_url(corpus, package=BUDGET, year=None):
    return f"/c/{corpus.slug}/coding/by/package/?{Package(package, year).query}"


class OpenGrid:
    """One tab with the grid in it."""

    def __init__(self, user, corpus, package=BUDGET, year=None):
        self.client, self.url = Client(), grid_url(corpus, package, year)
        self.client.force_login(user)
        self._show(self.client.get(self.url), 200)

    def _show(self, response, status):
        page = html.fromstring(response.text)
        self.text = " ".join(page.text_content().split())
        assert response.status_code == status, self.text
        self.page, self.fields = page, {}
        for name, value in (
            pair for form in page.xpath("//form[@id='grid']") for pair in form.form_values()
        ):
            self.fields.setdefault(name, []).append(value)

    def value(self, row, name):
        return self.fields.get(f"{getattr(row, 'pk', row)}-{name}", [""])[0]

    def fill(self, row, **values):
        for name, value in values.items():
            self.fields[f"{getattr(row, 'pk', row)}-{name}"] = [value]
        return self

    def code(self, *own, netted=(), **defaults):
        self.fill("defaults", **DEFAULTS | defaults)
        for act in own:
            self.fill(act, how="own")
        for act in netted:
            self.fill(act, how="net").fill("taxes", how="own")
        return self

    def post(self, do="save"):
        return self.client.post(self.url, self.fields | {"do": do}, headers={"HX-Request": "true"})

    def send(self, do="save", expect=200):
        self._show(self.post(do), expect)
        return self

    def totals(self):
        table = html.fromstring(self.post("preview").text)
        etree.strip_elements(table, "template")
        lines = table.xpath("//tbody/tr")
        return [" ".join(line.text_content().split()) for line in lines]


def series(corpus, name=None):
    """Each shock's date and amount in millions, of the act whose name starts so, or else of all."""
    return [
        (row["date_effective"], row["amount"] and Decimal(row["amount"]) * 1000)
        for row in rows(corpus, "shocks")
        if row["act_name"].startswith(name or "")
    ]


def levels(corpus):
    """What all the shocks add up to by the end of each fiscal year, in millions."""
    ends = ("2025-10-01", "2026-10-01", "2027-10-01")
    return [sum(amount or 0 for day, amount in series(corpus) if day < end) for end in ends]
