"""Nobody publishes a shock that cannot be checked without being told."""

import io
import zipfile

import pytest

from extraction.errors import Refused
from extraction.ingest.document_actions import withdraw
from review.exports.registry import export
from review.exports.releases import digest_of, release_warnings, sign_off
from review.series.current import Dataset
from tests.review.coding.coders import accepted_act, bring
from tests.review.exports.narratives import report, save, well_sourced

MOTIVE, SIZE = ({"citation": "Smith (1970)", "answers": field} for field in ("motive", "size"))
GENERAL = {"citation": "Jones (1971)"}


def on_sources(warnings):
    return [warning for warning in warnings if "shock of" in warning or "shocks of" in warning]


@pytest.mark.parametrize(
    ("sources", "figures", "problems"),
    [
        ([], "1", ["No source at all, for motive or size"]),
        ([GENERAL], "1", ["Only general sources, and none for motive or size"]),
        ([GENERAL, SIZE], "1", ["No source for the motive"]),
        ([MOTIVE], "1", ["No source for the size"]),
        ([MOTIVE], "", []),
        ([MOTIVE, SIZE], "1", []),
    ],
)
def test_a_missing_source_is_named(corpus, reviewer, sources, figures, problems):
    save(accepted_act(corpus, reviewer, "Salt Act"), reviewer, sources=sources, figures=figures)
    expected = [f"{problem}: 1 shock of 1 act (“Salt Act”)." for problem in problems]
    assert on_sources(release_warnings(Dataset(corpus))) == expected
    assert on_sources(export(corpus, "shocks").warnings) == expected


def test_signing_off_waits_for_the_warnings_and_the_note_counts_them(
    corpus, reviewer, administrator
):
    document = report(corpus)
    save(accepted_act(corpus, reviewer, "Salt Act"), reviewer, sources=well_sourced(document))
    save(accepted_act(corpus, reviewer, "Tea Act"), reviewer, sources=[GENERAL], figures="")
    bring(corpus, *(f"Act of {year},{year},{year}Q4,1,long run" for year in range(1970, 1975)))
    before = release_warnings(Dataset(corpus))
    assert "5 shocks of 5 acts (“Act of 1970”, “Act of 1971”, “Act of 1972”, …)" in str(before)
    withdraw(document=document)
    with pytest.raises(Refused, match="Read the warnings"):
        sign_off(corpus=corpus, by=administrator, acknowledged=digest_of(before))
    now = release_warnings(Dataset(corpus))
    assert "Citing a removed document: 1 shock of 1 act (“Salt Act”)." in now
    release = sign_off(corpus=corpus, by=administrator, acknowledged=digest_of(now))
    methods = zipfile.ZipFile(io.BytesIO(release.content)).read("methods.md").decode()
    for fact in (
        "no source for the motive: 6 shocks",
        "no source for it: 5.",
        "5 with no source at all, and 1 with only general sources",
        "removed from the corpus: 1.",
    ):
        assert fact in methods
