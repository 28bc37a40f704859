"""Where sentences and passages must stop, whichever extractor makes them."""

import random
from dataclasses import replace

import pytest

from extraction.extractors.base import DocumentInfo, Excerpt
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.extractors.builtin.sentence import read_prose
from extraction.extractors.vetting import vetted
from extraction.grounding.align import Grounder
from extraction.lexicon.languages import load_language
from extraction.parsing.cleaned_text import ASIDE, JOIN, Cut, PageText, flatten, words_at
from extraction.parsing.cleaning.document import clean
from extraction.parsing.cleaning.footnotes_and_figures import is_caption
from extraction.parsing.files import read_file

OPEN = "The Harbor Revenue Act of 1957, enacted in July, reduced income taxes paid by the"
PROSE = "Output rose steadily through the year, and employment followed it in most\nindustries."
NOTE = "Receipts of the trust funds are left out of these figures."


def page(number, body, *asides):
    text, cuts = body, []
    for aside in asides:
        cuts.append(Cut(len(text) + 1, len(text) + 1 + len(aside), ASIDE))
        text += f"\n{aside}"
    return PageText(number, text, tuple(cuts))


def offered(*pages):
    mentions = BuiltinExtractor().extract(Excerpt(DocumentInfo("Report", 1958), pages)).mentions
    return [words_at(pages, at.place) for m in mentions if not m.set_aside for at in m.passages]


def quoted(quote, *pages):
    return [words_at(pages, place) for place in Grounder(pages).locate(quote)]


BREAKS = {
    "an earlier page's aside": [page(1, PROSE, NOTE), page(2, PROSE), page(3, f"TAXES\n{OPEN}")],
    "its own page's aside": [page(1, OPEN, NOTE)],
    "the next aside": [page(1, PROSE, OPEN, NOTE)],
    "the next page's aside": [page(1, PROSE, OPEN), page(2, PROSE, NOTE)],
    "a screened-out page": [page(1, OPEN), page(3, NOTE)],
    "a blank page": [page(1, OPEN), page(2, " \n"), page(3, NOTE)],
    "a page with only an aside": [page(1, OPEN), page(2, "", PROSE), page(3, NOTE)],
}


@pytest.mark.parametrize("pages", BREAKS.values(), ids=BREAKS)
def test_an_open_sentence_takes_in_nothing_that_does_not_follow_it_in_print(pages):
    assert offered(*pages) == [OPEN]
    assert quoted(f"{OPEN} {NOTE}", *pages) == [OPEN, NOTE]
    assert quoted("The Harbor Revenue Act ... these figures.", *pages) == [
        "The Harbor Revenue Act",
        "these figures.",
    ]


@pytest.mark.parametrize(
    "heading",
    [
        "MONETARY POLICY",
        "CHAPTER 2\n\nMONEY AND CREDIT\n",
        "Monetary Policy",
        "II. Monetary Policy\n",
        "Money and credit in the year ahead",
        "Is Inflation Back?",
        "The Benefits of Open Trade and\nInvestment Policies",
        "TABLE 6.—Federal fiscal actions in two periods",
        "Table 6. Federal fiscal actions in two periods\n[Billions of dollars]",
        "Chart 4-2",
    ],
)
def test_nothing_runs_on_into_the_next_pages_heading(heading):
    pages = page(1, OPEN), page(2, f"{heading}\n{PROSE}")
    assert offered(*pages) == [OPEN]
    assert quoted(f"{OPEN} {heading}", *pages)[0] == OPEN
    assert quoted(f"{OPEN} ... employment followed it", *pages) == [OPEN, "employment followed it"]


def test_two_sentences_are_not_one_passage_across_a_heading():
    first, second = f"{OPEN} banks.", "The Act also cut the excise tax on rope by 5 percent."
    assert offered(page(1, first), page(2, second)) == [f"{first} {second}"]
    assert offered(page(1, first), page(2, f"TAXES\n{second}")) == [first, second]


@pytest.mark.parametrize(
    "rest",
    [
        "owners of small firms.",
        "Federal Reserve Banks.",
        "TVA.",
        "Federal land banks and by other lenders that are chartered under the laws of the\nStates.",
        "Federal Home Loan Banks, the Federal National Mortgage Association, and the Farm\nBanks.",
        "Federal Land Banks and\nFederal Reserve Banks.",
        "Federal Reserve\n\nbanks.",
        "500 largest firms.",
        "Percent\n11\nowners of small firms.",
    ],
)
def test_a_sentence_that_runs_over_the_page_stays_whole(rest):
    pages, whole = (page(1, OPEN, NOTE), page(2, f"{rest}\n{PROSE}")), flatten(f"{OPEN} {rest}")
    assert offered(*pages) == quoted(whole, *pages) == [whole]


def test_a_word_hyphenated_on_to_a_third_page_begins_another_passage():
    middle = "owners of small firms and by their sup-"
    hyphen = Cut(len(middle) - 1, len(middle), JOIN)
    pages = page(1, OPEN), PageText(2, middle, (hyphen,)), page(3, "pliers at home.")
    assert quoted(f"{OPEN} owners of small firms and by their suppliers", *pages) == [
        f"{OPEN} owners of small firms and by their",
        "suppliers",
    ]


def test_a_sentence_may_end_by_citing_a_table_on_the_next_page():
    pages = page(1, f"{OPEN} firms in"), page(2, f"Table 3. {PROSE}")
    assert offered(*pages) == [f"{OPEN} firms in Table 3."]


def test_an_open_sentence_is_kept_if_the_next_excerpt_may_not_hold_it():
    pages = page(1, OPEN), page(2, "", NOTE)
    [mention] = (
        BuiltinExtractor().extract(Excerpt(DocumentInfo("", 1958, last_page=9), pages)).mentions
    )
    assert mention.name == "Harbor Revenue Act of 1957"


def cleaned_pages(path):
    raw = [PageText(p.number, p.text, tuple(p.cuts)) for p in read_file(path, path.name).pages]
    return [replace(page, cuts=c.cuts) for page, c in zip(raw, clean(lambda: raw), strict=True)]


def assert_in_bounds(cleaned, pages, start, end):
    """Judged from the stored pages alone: one aside, or the body of one page or two in a row."""
    by_number = {page.number: page for page in pages}
    spans = list(cleaned.spans(start, end))
    homes = {
        next(
            (
                (span.page, cut)
                for cut in by_number[span.page].cuts
                if cut.kind == ASIDE and cut.start <= span.start < cut.end
            ),
            "body",
        )
        for span in spans
    }
    words = cleaned.text[start:end]
    assert len(homes) == 1, words
    assert spans[-1].page - spans[0].page in (0, 1), words
    if spans[-1].page > spans[0].page:
        top = next(span for span in spans if span.page > spans[0].page)
        line = by_number[top.page].text[top.start :].partition("\n")[0]
        assert not (is_caption(line) and line.split()[0].isupper()), words


def check_excerpt(excerpt, rng):
    """Returns how many sentences ran over a page, and how many passages were checked."""
    pages, grounder = excerpt.pages, Grounder(excerpt.pages)
    cleaned = grounder.cleaned
    sentences = read_prose(excerpt, cleaned, load_language(excerpt.source.language))
    for sentence in sentences:
        assert_in_bounds(cleaned, pages, sentence.start, sentence.end)
    mentions = BuiltinExtractor().extract(excerpt).mentions
    assert tuple(vetted(mentions, pages)) == mentions
    places = [located.place for mention in mentions for located in mention.passages]
    for at in [*cleaned.seams, *cleaned.turns]:
        before = cleaned.text[max(at - 200, 0) : at].split()[-8:]
        after = cleaned.text[at : at + 400].split()[:30]
        skipped = rng.randrange(1, 20)
        for words in (before + after[:8], [*before, "...", *after[skipped : skipped + 8]]):
            places += grounder.locate(" ".join(words))
    for place in places:
        start, end = cleaned.locate(place)
        assert cleaned.place(start, end) == place
        assert_in_bounds(cleaned, pages, start, end)
    return sum(sentence.last_page > sentence.page for sentence in sentences), len(places)


@pytest.mark.parametrize(
    "name",
    [
        "corpus/erp/erp_1951.txt",
        "corpus/erp/erp_1964.txt",
        "corpus/erp/erp_1979.txt",
        "archives/erp-more/erp_1985.txt",
        "archives/erp-more/erp_2013.txt",
    ],
)
def test_real_reports_cut_at_any_page_give_only_sound_passages(shared, name):
    rng, pages = random.Random(name), cleaned_pages(shared / name)
    counts = []
    # The statistical appendix fills the last part of a report, and holds few sentences.
    for end in rng.sample(range(5, len(pages) * 2 // 3), 40):
        kept = [page for page in pages[end - rng.randint(2, 5) : end] if rng.random() > 0.15]
        source = DocumentInfo("Report", int(name[-8:-4]), last_page=rng.choice([None, len(pages)]))
        counts.append(check_excerpt(Excerpt(source, tuple(kept or pages[:1])), rng))
    run_over, passages = map(sum, zip(*counts, strict=True))
    assert run_over > 10
    assert passages > 100
