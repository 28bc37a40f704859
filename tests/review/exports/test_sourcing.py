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
    ("sources", "size", "fields"),
    [
        ([], {}, ["motive", "size"]),
        ([GENERAL], {}, ["motive", "size"]),
        ([GENERAL, SIZE], {}, ["motive"]),
        ([MOTIVE], {}, ["size"]),
        ([MOTIVE], {"figures": ""}, []),
        ([MOTIVE], {"figures": "", "rate_after": "45"}, ["size"]),
        ([MOTIVE, SIZE], {}, []),
    ],
)
def test_a_missing_source_is_named(corpus, reviewer, sources, size, fields):
    save(accepted_act(corpus, reviewer, "Salt Act"), reviewer, sources=sources, **size)
    expected = [f"No source for the {field}: 1 shock of 1 act (“Salt Act”)." for field in fields]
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
    counts = (
        "No source for the motive: 6 shocks",
        "No source for the size: 5 shocks",
        "Citing a removed document: 1 shock",
    )
    assert tuple(warning.split(" of ")[0] for warning in on_sources(now)) == counts
    assert ". ".join(counts) in methods
    assert "5 had no source at all, and 1 only general sources" in methods
