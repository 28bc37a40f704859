import pytest

from extraction.extractors.base import DocumentInfo
from extraction.extractors.builtin.extractor import BuiltinExtractor, clear_mentions
from extraction.extractors.builtin.judge.verdicts import OFFERED
from extraction.parsing.cleaned_text import words_at
from extraction.set_aside import SetAside

ACT = "Harbor Revenue Act of 1957"


@pytest.mark.parametrize(
    ("year", "text", "name", "enacted"),
    [
        (1958, f"The {ACT} raised the excise on fuel oil by a cent.", ACT, 1957),
        (
            1958,
            "The Canal Act of 1957 authorized grants of $90 million.",
            "Canal Act of 1957",
            1957,
        ),
        (1975, "Public Law 93-900 lowered corporate tax rates.", "Public Law 93-900", None),
        (1989, "The Thrift Act, signed last July, cut income taxes.", "Thrift Act", 1988),
        (1992, "TAGA90 raised the top marginal rate to 31 percent.", "TAGA90", 1990),
        (2005, "TAGRA lowered the tax on dividends to 12 percent.", "TAGRA", None),
        (2024, "The Thrift Act imposes a 9 percent minimum tax.", "Thrift Act", None),
        (
            2024,
            "The Taxpayer Thrift Act of 2022, signed on January 4, 2023, cut payroll taxes.",
            "Taxpayer Thrift Act of 2022",
            2023,
        ),
        (
            1960,
            "The Old Age Pension Act was amended last August to raise monthly benefits by $5.",
            "1959 amendments to the Old Age Pension Act",
            1959,
        ),
    ],
)
def test_a_recent_fiscal_law_is_offered_with_its_year_of_enactment(read, year, text, name, enacted):
    [mention] = read(text, year=year).offered
    assert (mention.name, mention.year, mention.named) == (name, enacted, True)
    assert mention.reasoning.startswith(
        "A recent law is named" if enacted else "A law is named with no year"
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("The Harbor Revenue Act of 1954 raised excise taxes.", SetAside.RETROSPECTIVE),
        ("Public Law 80-900 lowered corporate tax rates.", SetAside.RETROSPECTIVE),
        ("Taxes are collected under the Harbor Tax Act.", SetAside.DOUBTFUL),
        ("The proposed Harbor Revenue Act raises excise taxes.", SetAside.PROPOSAL),
        ("The Harbor Revenue Act of 1958 would cut income taxes.", SetAside.PROPOSAL),
        ("The Clean Harbors Act of 1957 set standards for pilots.", SetAside.NOT_FISCAL),
        ("Canada's Harbor Tax Act of 1957 raised excise taxes.", SetAside.OTHER_GOVERNMENT),
        ("Ohio passed the Harbor Tax Act of 1957, raising excises.", SetAside.OTHER_GOVERNMENT),
        ("I recommend more staff for the Budget Review Act of 1957.", SetAside.DOUBTFUL),
    ],
)
def test_a_law_that_fails_a_criterion_is_set_aside_with_the_reason(read, text, reason):
    [mention] = read(text, year=1958).mentions
    assert mention.set_aside is reason
    assert mention.reasoning.endswith(".")


def test_the_window_decides_what_is_too_old(read):
    assert read(f"The {ACT} raised excise taxes.", year=1962, window=5).names == [ACT]


def test_a_contents_page_is_set_aside_line_by_line(read):
    page = f"CONTENTS\nThe Outlook 3\nPrices 9\nNew Programs\n{ACT} 14\nFarm Income 20\nTables 31"
    assert read(page, year=1958).set_aside == {ACT: SetAside.CONTENTS}


def test_a_proposal_to_extend_a_real_law_does_not_unmake_it(read):
    text = f"I recommend that we keep the higher excise taxes provided by the {ACT}."
    assert read(text, year=1958).names == [ACT]


def test_later_sentences_refer_back_to_the_law(read):
    first = f"The {ACT} cut excise taxes."
    second = "It also raised the personal exemption to $700."
    aside = "Shipping was brisk. So was rail freight. Trucking lagged."
    last = "The Act further extended the surtax on corporations by a year, to the middle of 1959."
    found = read(f"{first} {second} {aside} {last}", year=1958)
    assert found.names == [ACT]
    assert found.quotes(ACT)[0] == f"{first} {second}"
    assert found.quotes(ACT)[1].endswith(last)


def test_the_act_means_the_heading_above_even_beside_another_title(read):
    text = "Harbor Act, April 24, 1957\n\nThe Act provides $3 billion for the Canal Act of 1940."
    found = read(text, year=1958)
    [mention] = found.offered + found.doubtful
    assert (mention.name, mention.year) == ("Harbor Act", 1957)
    assert "$3 billion" in words_at(found.pages, mention.passages[-1].place)


def test_what_follows_a_proposal_stays_a_proposal(read):
    text = "I propose the Harbor Revenue Act. The bill raises the excise tax on fuel by a cent."
    assert read(text, year=1958).offered == []


def test_an_acronym_means_the_law_that_defined_it(read):
    pages = "The Harbor Revenue Act of 1951 (HRA) was a landmark.", "HRA raised corporate taxes."
    [mention] = read(*pages, year=1958).mentions
    assert (mention.aliases, mention.set_aside) == (("HRA",), SetAside.RETROSPECTIVE)
    assert len(mention.passages) == 1


def test_a_law_cited_beside_another_is_context_if_it_has_passages_of_its_own(read):
    other = "Thrift Tax Act of 1956"
    own = f"The {other} cut income taxes by $2 billion."
    text = f"{own}\n\nThe {ACT} extended the cuts in the {other}."
    found = read(text, year=1958)
    assert sorted(found.names) == [ACT, other]
    assert found.set_aside == {other: SetAside.NO_CHANGE}


def test_a_recent_tax_law_named_only_in_a_heading_still_reaches_the_reviewer(read):
    [mention] = read(f"{ACT.upper()}\n\nShipping was brisk all year.", year=1958).offered
    assert mention.name == ACT
    assert mention.confidence < OFFERED


def test_confidence_rises_with_the_evidence(read):
    texts = (
        "The restoration of the excise tax added to prices.",
        "Congress cut excise taxes last May.",
        f"The {ACT} cut excise taxes.",
        f"The {ACT}, signed in May, cut excise taxes by $2 billion.",
    )
    confidences = [read(text, year=1958).offered[0].confidence for text in texts]
    assert confidences == sorted(set(confidences))
    assert confidences[-1] < 1


def test_only_plainly_named_recent_acts_are_clear(read):
    text = f"The {ACT} cut excise taxes by $2 billion.\n\nPayroll taxes rose on January 1."
    found = read(text, year=1958)
    assert len(found.offered) == 2
    assert [mention.name for mention in clear_mentions(found.excerpt)] == [ACT]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"The {ACT} cut excise taxes.", ACT),
        ("The Act also raises the personal exemption to $700.", "Income tax changes"),
        ("The Harbor Revenue Act of 1941 cut excise taxes.", None),
        ("Shipping was brisk.", None),
        ("", None),
    ],
)
def test_classify_answers_for_a_passage_alone(text, name):
    answer = BuiltinExtractor().classify(text, DocumentInfo("", 1958))
    assert (answer.contains_act, answer.act_name) == (name is not None, name)
    assert answer.reasoning
    assert 0 < answer.confidence < 1
