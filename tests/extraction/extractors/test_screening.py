import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.extractors.chunking import chunks, halves
from extraction.extractors.screening import screen
from extraction.parsing.cleaned_text import PageText

TABLE = "Receipts from taxes\n" + "".join(f"19{n} 1,204 33.5 -7.1 880\n" for n in range(40, 70))
WEATHER = (
    "The harvest was good, and the ports were busy all through the long dry summer of that year."
)


def screened(*texts, language="en"):
    return screen([PageText(n, text) for n, text in enumerate(texts, 1)], language)


def test_each_page_left_out_has_its_reason():
    assert screened("The surtax ended in June.", " \n", TABLE, WEATHER) == {
        2: "no text",
        3: "table",
        4: "no fiscal wording",
    }


def test_a_table_stays_if_a_note_reports_a_law():
    assert not screened(f"{TABLE}Includes the surtax enacted in June.")


def test_both_pages_of_a_fiscal_sentence_stay():
    assert screened(f"{WEATHER} In June we halved the", "tax on fuel.", WEATHER) == {
        3: "no fiscal wording"
    }


@pytest.mark.parametrize("language", ["fr", ""])
def test_in_an_unknown_language_all_prose_stays(language):
    prose = "La récolte fut bonne et les ports très actifs pendant le long été de cette année."
    assert screened(prose, TABLE, TABLE + prose, language=language) == {2: "table"}


def test_malay_has_its_own_words():
    pages = "Cukai jualan dinaikkan.", "Cuaca sangat baik tahun ini."
    assert list(screened(*pages, language="ms")) == [2]


def test_the_screen_keeps_the_keyed_pages_and_drops_over_half_of_the_text(shared):
    acts = json.loads((shared / "keys/erp_acts.json").read_text())
    labelled = list(map(json.loads, (shared / "keys/erp_passages.jsonl").read_text().splitlines()))
    evidence = [place for act in acts for place in act["evidence"]]
    evidence += [row for row in labelled if row["label"] == "enacted"]
    out, sizes = set(), {}
    for path in (shared / "corpus/erp").glob("*.txt"):
        texts = path.read_text().split("\f")
        out |= {(path.name, number) for number in screened(*texts)}
        sizes |= {(path.name, number): len(text) for number, text in enumerate(texts, 1)}
    assert not out & {(row["file"], row["page"]) for row in evidence}
    keyed = {(row["file"], row["page"]) for row in evidence + labelled}
    assert len(keyed - out) / len(keyed) >= 0.99
    assert sum(sizes[page] for page in out) / sum(sizes.values()) > 0.55


@given(st.integers(1, 400))
def test_unbroken_pages_make_chunks_of_25_that_overlap_by_5(count):
    made = chunks(range(1, count + 1), size=25, overlap=5)
    assert len(made) == max(math.ceil((count - 25) / 20), 0) + 1
    assert [chunk[0] for chunk in made] == [1 + 20 * n for n in range(len(made))]
    assert made[-1][-1] == count


@given(st.sets(st.integers(1, 40)), st.integers(1, 4))
def test_neighbouring_pages_always_share_a_chunk(numbers, overlap):
    made = chunks(sorted(numbers), size=5, overlap=overlap)
    assert all(len(chunk) <= 5 for chunk in made)
    for number in numbers:
        assert any({number, number + 1} & numbers <= set(chunk) for chunk in made)


def test_pages_before_a_gap_are_not_repeated():
    assert chunks([1, 2, 3, 9, 10], size=3, overlap=2) == [[1, 2, 3], [9, 10]]


@given(st.integers(2, 30))
def test_halves_are_shorter_and_lose_no_page(count):
    first, second = halves(range(count))
    assert max(len(first), len(second)) < count
    assert {*first, *second} == set(range(count))
