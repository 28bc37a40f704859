"""Codes acts through the real form, and reads the exports back, for the tests beside it."""

import csv
import io

from django.test import Client

from extraction.spreadsheets.writer import to_bytes
from review.acts.decisions import judge_acts
from review.exports.registry import export
from review.imports.apply import import_shocks
from review.imports.shock_table import open_shocks
from review.method.terms import Question
from review.models import Ledger
from review.screens.coding_evidence import own_passages
from tests.factories import make_act

CUT = {
    "date_signed": "1964-02-26",
    "date_effective": "1964-04-01",
    "change": "tax_cut",
    "figures": "8.4",
    "unit": "billions",
    "basis": "annual_rate",
    "motivation": "long_run",
    "currency": "USD",
}
HEADER = "act_name,date_signed,quarter,amount,motivation"


def accepted_act(corpus, by, name="Harbour Duty Act of 1964", year=1964, **options):
    act = make_act(corpus, name, year, **options)
    judge_acts(acts=[act], value="accepted", by=by)
    return act


def url_of(act):
    return f"/c/{act.corpus.slug}/coding/{act.pk}/"


def post(user, act, do, expect=200, **fields):
    client = Client(headers={"HX-Request": "true", "HX-Target": "coder"})
    client.force_login(user)
    response = client.post(url_of(act), {"do": do, "seen": Ledger.now(act.corpus), **fields})
    assert response.status_code == expect, response.text
    return response.text


def code(user, act, expect=200, do="save", **fields):
    return post(user, act, do, expect, **CUT | fields)


def exported(corpus, name, **options):
    return to_bytes(export(corpus, name, **options).table, "csv")


def rows(corpus, name, *columns, **options):
    found = list(csv.DictReader(io.StringIO(exported(corpus, name, **options).decode("utf-8-sig"))))
    return [tuple(row[column] for column in columns) for row in found] if columns else found


def shocks(corpus):
    return rows(corpus, "shocks", "quarter", "amount")


def warnings(corpus):
    return " ".join(export(corpus, "quarterly").warnings)


def bring(corpus, *lines, header=HEADER, **options):
    data = "\n".join([header, *lines]).encode()
    return import_shocks(corpus=corpus, table=open_shocks(data, "mine.csv"), by=None, **options)


def finish(user, act, expect=200, **fields):
    return post(user, act, "finish", expect, **fields)


def code_and_finish(user, act, **fields):
    code(user, act, **fields)
    return finish(user, act)


def no_shock(user, act, expect=200, seen=None, **fields):
    fields = {f"none-{name}": value for name, value in ({"reason": "extension"} | fields).items()}
    return post(user, act, "no_shock", expect, **fields, **({"seen": seen} if seen else {}))


def key_of_own(user, act):
    return act.codings.get(by=user).shocks.earliest("pk").key


def fix_lists(monkeypatch, times=1):
    """Gives every list the act's own passages, so that a test does not rest on learned weights."""

    def lists(act):
        return dict.fromkeys(Question, [one.quote for one in own_passages(act).quotes] * times)

    for name in ("coding.ready_quotes", "coding.ranked_quotes", "coding_quotes.ranked_quotes"):
        monkeypatch.setattr(f"review.views.{name}", lists)
