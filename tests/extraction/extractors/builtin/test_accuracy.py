"""The accuracy targets on the real documents. The keys are model-labelled.

The model has learned from these reports, so this guards against faults and measures nothing.
"""

from extraction.extractors.base import DocumentInfo
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.parsing.cleaned_text import words_at
from tests.scoring import Keys
from training.filing import extract, filed


def offered_passages(found):
    return [
        {
            "act_id": str(act.members[0]),
            "act_name": act.name,
            "year": act.year,
            "status": "proposed",
            "document": name,
            "document_year": source.year,
            "page": place.page,
            "last_page": place.last_page,
            "text": words_at(pages[place.page - 1 : place.last_page], place),
        }
        for act, own in filed(found)
        for name, source, pages, mention in own
        if not mention.set_aside
        for place in (passage.place for passage in mention.passages)
    ]


def test_the_economic_reports_meet_the_targets(shared):
    keys = Keys.read(shared)
    found = [item for path in sorted(shared.glob("corpus/erp/*")) for item in extract(path)]
    answers = {
        item["id"]: BuiltinExtractor()
        .classify(item["text"], DocumentInfo("", item["year"]))
        .contains_act
        for item in keys.passages
    }
    figures = keys.score(offered_passages(found), answers)
    assert figures["named_found"] == "19/19"
    assert figures["act_recall"] >= 0.92
    assert figures["passage_precision"] >= 0.85
    assert figures["passage_recall"] >= 0.75
    assert figures["offered_acts"] <= 200
    assert figures["classify_f1"] >= 0.85
    # The aim is 1.5, but a keyed sentence that speaks of two acts counts against both.
    assert figures["offered_acts_per_found_act"] <= 1.75


def test_a_treasury_bulletin_offers_its_new_act_and_not_an_old_one(shared):
    acts = list(filed(list(extract(shared / "corpus/pdf/treasury_bulletin_2008_09.pdf"))))
    offered = {act.name for act, own in acts if any(not m.set_aside for *_, m in own)}
    assert offered == {"Economic Stimulus Act of 2008"}
    assert any("Gold Reserve Act" in act.name for act, _ in acts)


def test_a_budget_speech_gives_its_tax_changes_and_few_allocations(shared):
    path = shared / "corpus/world/MY_budget_speech_2026_en.pdf"
    found = (m for *_, m in extract(path, "MY") if not m.set_aside)
    names = {mention.name for mention in found if mention.package == "Budget 2026"}
    assert "Increase in excise duty rate on alcoholic beverage products" in names
    assert 25 <= len(names) <= 60
