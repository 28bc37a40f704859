"""The appendix shows a referee each act's coding and the words that it rests on."""

import io
import zipfile

import pymupdf
import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from selectolax.lexbor import LexborHTMLParser

from extraction.ingest.document_actions import withdraw
from review.coding.decisions import finish_coding
from review.coding.settings import set_second_coding
from review.exports.appendix import appendix
from review.exports.releases import digest_of, release_warnings, sign_off
from review.imports.gdp import import_gdp
from review.imports.gdp_table import open_gdp
from review.series.current import Dataset
from tests.factories import make_act, make_document
from tests.review.coding.coders import accepted_act, bring, exported, no_shock
from tests.review.exports.narratives import (
    HOW_MUCH,
    WHEN,
    WHY,
    page_of,
    quoting,
    report,
    save,
    under,
    well_sourced,
    words,
)
from tests.review.packages.budgets import FUEL, PAYROLL, STAMPS, WINE, OpenGrid, small_budget


@pytest.fixture
def act(corpus, reviewer):
    return accepted_act(corpus, reviewer)


def steps(exhibit):
    return [words(row) for row in exhibit.css(".steps tbody tr")]


def test_an_exhibit_has_the_coding_and_each_quotation_under_its_question(corpus, act, reviewer):
    document = report(corpus)
    import_gdp(corpus=corpus, file=open_gdp(b"year,gdp\n1964,920", "gdp.csv"), by=None)
    general = [{"document": document.key, "page": 1, "at": ""}, {"citation": "Smith (1970)"}]
    save(
        act,
        reviewer,
        date_announced="1963",
        figures="8 + 1.2",
        basis="calendar_year",
        months=6,
        second_motivation="countercyclical",
        second_percent=25,
        alternative_motivation="deficit_driven",
        rationale="Growth comes first.",
        sources=[*well_sourced(document), *general],
    )
    page = page_of(corpus)
    (exhibit,) = page.css("article")
    assert steps(exhibit) == [
        "1 1964Q2 1 April 1964 −4.6 −0.50 Tax Countercyclical",
        "2 1964Q2 1 April 1964 −13.8 −1.50 Tax Long-run",
    ]
    said = under(exhibit)
    assert (said["Announced"], said["Signed"]) == ("1963", "26 February 1964")
    assert "8 + 1.2 billion in a calendar year. That covers 6 of" in said["Size"]
    assert said["Classification"] == (
        "Long-run (exogenous) for 75% of the amount, and countercyclical (endogenous) for 25%. "
        "Borderline: the alternative is deficit-driven (exogenous)."
    )
    assert said["Rationale"] == "Growth comes first."
    assert said["Why"] == f"{WHY} Report 1964 (1964), p. 66."
    assert said["How much"] == f"{HOW_MUCH} Report 1964 (1964), p. 66."
    assert said["When"] == f"{WHEN} Report 1964 (1964), page 3 of the file."
    assert "page 1 of the file. Outside source" in said["General sources"]
    assert "Smith (1970)" in said["General sources"]
    (cited,) = page.css(".document")
    assert document.sha256 in cited.text()
    assert "Imported GDP from gdp.csv" in words(page.css_first("#series"))


def test_a_shared_quotation_shows_once_and_a_missing_one_is_said(corpus, act, reviewer):
    document = report(corpus)
    save(act, reviewer, sources=well_sourced(document)[:2])
    save(act, reviewer, date_effective="1965-01-01", sources=[quoting(document, WHY, "motive")])
    withdraw(document=document)
    page = page_of(corpus)
    said = under(page.css_first("article"))
    assert (
        said["Why"]
        == f"{WHY} Report 1964 (1964), p. 66. This document was removed from the corpus."
    )
    assert said["How much"].endswith("(Step 1) No source is cited for the size of step 2.")
    assert said["When"] == "No source is cited for the date."
    assert "Removed from the corpus" in words(page.css_first("#documents"))


def test_words_that_answer_two_questions_are_printed_once(corpus, act, reviewer):
    document = report(corpus)
    sources = [quoting(document, WHEN, answers) for answers in ("", "size", "date")]
    save(act, reviewer, figures="0.1", basis="calendar_year", months=9, sources=sources)
    exhibit = page_of(corpus).css_first("article")
    assert exhibit.text().count(WHEN) == 1
    assert under(exhibit)["When"].startswith("The words quoted under How much. Report 1964")
    assert "−0.1333 Tax" in steps(exhibit)[0]


def test_a_retroactive_part_that_the_coder_left_out_is_said(corpus, act, reviewer):
    save(act, reviewer, date_effective="1963-01-01", retroactive="0")
    assert "set the retroactive part to zero" in under(page_of(corpus).css_first("article"))["Size"]


def test_a_measure_of_unknown_size_is_said_to_be_within_the_net_amount(corpus, reviewer):
    acts = small_budget(corpus, accepted_by=reviewer)
    OpenGrid(reviewer, corpus).code(acts[STAMPS], netted=[acts[WINE]]).send()
    said = words(page_of(corpus).css_first("#series"))
    assert f"still within the package's net amount: 1 act (“{STAMPS}”)" in said


def test_exhibits_and_contents_follow_the_date_of_signing(corpus):
    bring(
        corpus,
        "Alum Act,1970-11-02,1971Q1,1,long run",
        "Zinc Act,1970-03-02,1975Q1,2,long run",
        "Tin Act,,1969Q1,3,long run",
    )
    page, order = page_of(corpus), ["Tin Act", "Zinc Act", "Alum Act"]
    assert [words(one) for one in page.css("h3")] == [
        f"Exhibit {number} {name}" for number, name in enumerate(order, 1)
    ]
    assert [words(one) for one in page.css("#contents td a")] == order
    assert all(page.css_first(link.attributes["href"]) for link in page.css("a"))
    assert "No source is cited" in under(page.css_first("article"))["Sources"]


def test_taxes_and_spending_have_a_chart_each(corpus, act, reviewer):
    save(act, reviewer)
    save(act, reviewer, instrument="spending", figures="3")
    figures = page_of(corpus).css("#series figure")
    assert [words(one.css_first("svg title")) for one in figures] == [
        "1964Q2: exogenous −18.4 billion",
        "1964Q2: exogenous −3 billion",
    ]
    assert "Spending, in billions of USD" in words(figures[1])


def test_every_accepted_act_is_accounted_for(corpus, act, reviewer):
    no_shock(reviewer, accepted_act(corpus, reviewer, "Salt Act"), note="It renews the duty.")
    make_act(corpus, "Candle Act")
    page = page_of(corpus)
    assert words(page.css_first("#no-shock tbody")) == (
        "Salt Act 1964 It only extends an existing measure. Note: It renews the duty."
    )
    assert f"{act.name} 1964 Not coded." in words(page.css_first("#not-in-series"))
    assert "not listed: 1 act" in words(page.css_first("#not-in-series"))


def test_an_act_with_no_shock_that_was_never_signed_has_its_announcement(corpus, act, reviewer):
    no_shock(reviewer, act, reason="never_implemented", date_announced="1963-01-24")
    assert "24 January 1963 It was never" in words(page_of(corpus).css_first("#no-shock"))


def test_an_unsettled_coding_is_listed_and_not_shown(
    corpus, act, reviewer, second_reviewer, administrator
):
    set_second_coding(corpus=corpus, required=True, by=administrator)
    document = report(corpus)
    for coder, figures, state in (
        (reviewer, "8.417", "Awaiting a second coding"),
        (second_reviewer, "9.417", "Coders disagree"),
    ):
        save(act, coder, figures=figures, rationale="Telling.", sources=well_sourced(document))
        finish_coding(act=act, by=coder)
        page = page_of(corpus)
        assert words(page.css_first("#not-in-series tbody")) == f"{act.name} 1964 {state}."
        for hidden in (".417", "Telling", "February", HOW_MUCH, document.sha256):
            assert hidden not in page.html


def test_a_net_amount_is_its_total_less_the_separate_measures(corpus, reviewer):
    acts = small_budget(corpus, accepted_by=reviewer)
    grid = OpenGrid(reviewer, corpus)
    grid.code(acts[PAYROLL], acts[FUEL], netted=(acts[WINE], acts[STAMPS])).send()
    page = page_of(corpus)
    net = page.css("article")[-1]
    assert [step.split()[5] for step in steps(net)] == ["+0.02", "+0.03"]
    assert "stated total -80 million, less -100 coded separately" in under(net)["Working"]
    assert sorted(words(one) for one in net.css("li")) == [STAMPS, WINE]
    assert not page.css("#no-shock")


def test_all_text_stays_text_and_nothing_is_fetched(corpus, reviewer):
    markup = '</title></style><script>a("&amp;")</script><img src=x>'
    corpus.name = markup
    corpus.save()
    document = report(corpus, markup)
    corpus.documents.update(title=markup, name=markup, source_url=markup)
    sources = [quoting(document, markup, "motive"), {"citation": markup}]
    texts = dict.fromkeys(("rationale", "note", "rate_unit"), markup)
    save(accepted_act(corpus, reviewer, markup), reviewer, rate_after="1", sources=sources, **texts)
    no_shock(reviewer, accepted_act(corpus, reviewer, f"Salt {markup} Act", 1980), note=markup)
    page = page_of(corpus)
    assert not page.css("script, img, link, iframe, [src], [href]:not([href^='#'])")
    assert "url(" not in page.html
    assert words(page.css_first("blockquote")) == under(page.css_first("article"))["Note"] == markup


def test_queries_do_not_grow_with_the_acts(corpus, reviewer):
    pages = [f"Reason number {number} is given." for number in range(12)]
    document, counts = make_document(corpus, *pages), []
    for some in (pages[:2], pages[2:]):
        for page in some:
            act = accepted_act(corpus, reviewer, f"{page} Act")
            save(act, reviewer, sources=[quoting(document, page, "motive")])
        with CaptureQueriesContext(connection) as queries:
            assert len(page_of(corpus).css("blockquote")) == pages.index(some[-1]) + 1
            exported(corpus, "shocks")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_command_the_page_and_a_release_give_the_same_exhibits(
    corpus, act, reviewer, viewer, administrator, client_of, tmp_path, capfdbinary
):
    save(act, reviewer, sources=[quoting(report(corpus), WHY, "motive")])
    call_command("export", "appendix", output=tmp_path / "paper.html")
    call_command("export", "appendix")
    written, said = capfdbinary.readouterr()
    assert b"Warning: No source for the size: 1 shock" in said
    client = client_of(viewer)
    assert "/c/default/exports/appendix.html" in client.get("/c/default/exports/").text
    download = client.get("/c/default/exports/appendix.html")
    assert download["Content-Type"].startswith("text/html")
    assert written == (tmp_path / "paper.html").read_bytes() == download.getvalue()

    accepted = digest_of(release_warnings(Dataset(corpus)))
    release = sign_off(corpus=corpus, by=administrator, acknowledged=accepted)
    released = zipfile.ZipFile(io.BytesIO(release.content)).read("appendix.html")
    assert released == appendix(Dataset(corpus), release)
    assert "Release 1, signed off by" in released.decode()
    ours, theirs = (LexborHTMLParser(one).css_first("#exhibits") for one in (written, released))
    assert ours.html == theirs.html


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--format", "xlsx"], "cannot be written as xlsx"),
        (["--all"], "accepted acts only"),
        (["--instrument", "personal"], "every instrument"),
        ([], "a browser prints that to PDF"),
    ],
)
def test_an_option_that_does_not_apply_is_refused(corpus, tmp_path, options, cause):
    path = tmp_path / ("paper.html" if options else "paper.pdf")
    with pytest.raises(CommandError, match=cause):
        call_command("export", "appendix", *options, output=path)
    assert not path.exists()


@pytest.fixture
def printed(new_page, transactional_db, corpus):
    def pages(paper):
        page = new_page("about:blank")
        page.set_content(appendix(Dataset(corpus)).decode())
        return [one.get_text() for one in pymupdf.open(stream=page.pdf(format=paper))]

    return pages


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_in_print_a_heading_stays_with_its_steps(printed, corpus, paper):
    lines = [
        f"Act {n} of {1950 + n},{1950 + n},{1951 + n + step}Q1,1,long run"
        for n in range(20)
        for step in range(1 + n % 5)
    ]
    bring(corpus, *lines)
    pages = [page for page in printed(paper) if "Contents" not in page and "First step" not in page]
    assert sum(page.count("Exhibit ") for page in pages) == 20
    assert all(page.count("Exhibit ") == page.count("Billions") for page in pages)
