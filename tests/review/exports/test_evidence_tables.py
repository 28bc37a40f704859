import csv
from pathlib import Path

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from extraction.set_aside import SetAside
from review.acts.decisions import judge_acts, rename_act
from review.exports.registry import DESCRIPTIONS
from tests.factories import make_document, make_run, mention

PROMISED = {
    "documents": "document title year country language pages sha256 status metadata",
    "pages": "document page page_label source text",
    "acts": "act_id country act_name year status aliases passages sources confidence agreement "
    "review_state reviewed_by reviewed_at",
    "passages": "act_id act_name year status document document_year page last_page page_label "
    "text url sha256 reason",
    "quotes": "act_id act_name year field rank document page last_page page_label text url",
    "shocks": "shock_id act_id act_name date_announced date_signed date_effective quarter amount "
    "amount_retroactive direction currency instrument rate_before rate_after rate_unit temporary "
    "motivation exogenous sources note coded_by",
    "quarterly": "quarter exogenous endogenous deficit_driven long_run spending_driven "
    "countercyclical gdp exogenous_pct_gdp endogenous_pct_gdp exogenous_with_retroactive "
    "exogenous_sign unknown_amounts",
    "annual": "year exogenous endogenous deficit_driven long_run spending_driven countercyclical "
    "gdp exogenous_pct_gdp endogenous_pct_gdp",
}
CUT, PLAN, SALT = "The duty on café was\ncut by half.", "We propose a cut.", "Salt was taxed."


@pytest.fixture
def export(corpus, tmp_path):
    def run(*arguments):
        call_command("export", *arguments, output=(path := tmp_path / "out.csv"))
        return path

    return run


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def reviewed(corpus, reviewer):
    make_run(
        make_document(corpus, f"{PLAN} {SALT}", CUT),
        mention("Harbour Duty Act of 1964", 1964, CUT, votes=3, samples=4),
        mention("Harbour Duty Act of 1964", 1964, PLAN, set_aside=SetAside.PROPOSAL),
        mention("Salt Tax Act of 1963", 1963, SALT),
    )
    salt, harbour = corpus.acts.order_by("year")
    judge_acts(acts=[harbour], value="accepted", by=reviewer)
    judge_acts(acts=[salt], value="rejected", reason="not_fiscal", by=reviewer)
    return harbour


@pytest.mark.parametrize("table", DESCRIPTIONS)
def test_a_table_begins_with_its_promised_columns_and_the_manual_lists_all(export, table):
    columns, promised = list(pd.read_csv(export(table))), PROMISED[table].split()
    assert columns[: len(promised)] == promised
    manual = (Path(__file__).parents[3] / "docs" / "exports.md").read_text("utf-8")
    section = manual.split(f"## {table}\n")[1].split("## ")[0]
    listed = [line.split("`")[1] for line in section.splitlines() if line[:3] == "| `"]
    if table == "annual":  # its section lists only what the quarterly table lacks
        listed[1:1] = list(pd.read_csv(export("quarterly")))[1:]
    assert listed == columns


def test_only_the_evidence_of_accepted_acts_is_exported_by_default(export, reviewed):
    (act,) = rows(export("acts"))
    assert (act["passages"], act["sources"]) == ("1", "report_1965.txt page 2")
    assert (act["agreement"], act["review_state"], act["reviewed_by"]) == (
        "0.75",
        "reviewed",
        "reviewer",
    )
    assert list(pd.read_csv(export("passages"))["text"]) == ["The duty on café was cut by half."]


def test_all_adds_other_statuses_with_their_reasons(export, reviewed):
    assert [(row["status"], row["reason"]) for row in rows(export("passages", "--all"))] == [
        ("rejected", "not fiscal"),
        ("set_aside", "proposal"),
        ("accepted", ""),
    ]


def test_a_name_that_looks_like_a_formula_stays_text(export, reviewed, reviewer):
    rename_act(act=reviewed, name="=1+1", year=1964, by=reviewer)
    assert rows(export("acts"))[0]["act_name"] == "'=1+1"


def test_an_unknown_corpus_is_named_and_the_old_file_is_kept(export, reviewed):
    before = (path := export("acts")).read_bytes()
    with pytest.raises(CommandError, match="no corpus called 'elsewhere'"):
        export("acts", "--corpus", "elsewhere")
    assert path.read_bytes() == before


def test_the_command_says_that_unreviewed_acts_were_left_out(corpus, export, capsys):
    make_run(make_document(corpus, SALT), mention("Salt Tax Act of 1963", 1963, SALT))
    assert rows(export("acts")) == []
    assert "await review: 1. --all" in capsys.readouterr().err
    assert len(rows(export("acts", "--all"))) == 1
    assert not capsys.readouterr().err
