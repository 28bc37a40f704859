"""What people and documents wrote stays text when a Markdown file is rendered."""

import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from extraction.markdown_text import literal
from extraction.profiles.improve.loop import Cycle, CycleOutcome
from extraction.profiles.improve.report import summary
from extraction.profiles.rules import Profile
from review.exports.datapackage import codebook
from review.exports.releases import digest_of, release_warnings, sign_off
from review.imports.gdp import import_gdp
from review.imports.gdp_table import open_gdp
from review.series.current import Dataset
from tests.factories import make_user
from tests.review.coding.coders import accepted_act, code

MARKUP = "<!-- *a* _b_ `c` [d](e) ~~f~~ <i>g &amp; h|i \\"
PLAIN_TAGS = {"h1", "h2", "p", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}


def rendered(markdown):
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)
    return LexborHTMLParser(html).body


def tags(body):
    return [node.tag for node in body.traverse()][1:]


@pytest.mark.parametrize(
    "note", ["<!-- to do", "```\nx", "One\n===\n\n    two\n\n1. three\n- four", "<script>", MARKUP]
)
def test_a_methods_note_shows_every_name_note_and_warning_as_written(corpus, reviewer, note):
    corpus.name = f"Corpus {MARKUP}"
    corpus.save()
    code(reviewer, accepted_act(corpus, reviewer))
    accepted_act(corpus, reviewer, f"Uncoded {MARKUP} Act")
    corpus.runs.update(model=f"model {MARKUP}")
    import_gdp(corpus=corpus, file=open_gdp(b"year,gdp\n1964,685", "*gdp* <i>.csv"), by=None)
    warnings = release_warnings(Dataset(corpus))
    assert MARKUP in "".join(warnings)
    by = make_user("_ana_")
    release = sign_off(corpus=corpus, by=by, note=note, acknowledged=digest_of(warnings))
    files = zipfile.ZipFile(io.BytesIO(release.content))
    page = rendered(files.read("methods.md").decode())
    assert set(tags(page)) == PLAIN_TAGS
    assert [item.text() for item in page.css("li")] == warnings
    for words in (corpus.name, "_ana_", "*gdp* <i>.csv", f"model {MARKUP}", *note.split()):
        assert words in page.text()
    description = json.loads(files.read("datapackage.json"))["description"]
    assert rendered(description).text().split() == note.split()


def test_a_codebook_shows_the_currency_as_written():
    assert MARKUP in rendered(codebook({}, MARKUP)).text()


def test_a_loops_summary_shows_documents_and_reasons_as_written():
    cycle = Cycle(iteration=1, document=MARKUP, outcome=CycleOutcome.REJECTED, reason=MARKUP)
    assert rendered(summary(Profile(name="general", version=1), [cycle])).text().count(MARKUP) == 2


@given(st.text("ab1é \t\n\r!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"))
def test_any_text_is_rendered_as_itself(text):
    words = " ".join(text.split())
    for layout in ("{}", "- {}", "# {}", "| a |\n|---|\n| {} |"):
        page, plain = rendered(layout.format(literal(text))), rendered(layout.format("x"))
        assert set(tags(page)) <= set(tags(plain))
        assert page.text().split() == plain.text().replace("x", words).split()


def test_ordinary_text_is_as_readable_unrendered():
    text = "Unread: report_1965.pdf, pages 3-4 (2.5%)."
    assert literal(text) == text
