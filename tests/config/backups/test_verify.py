import pytest
from django.core.management import CommandError, call_command
from django.db.models import F, Value
from django.db.models.functions import Concat

from extraction.models import Document, Page, Passage, Reading
from review.acts.decisions import judge_acts, rename_act
from review.models import Act, Evidence, Verdict
from tests.factories import make_act

DAMAGE = {
    "has changed since it was imported": lambda: Document.objects.get().path.write_text("Other."),
    "cannot be read": lambda: Document.objects.get().path.unlink(),
    "no longer matches the text of page 1": lambda: Reading.objects.update(
        text=Concat(Value("A "), "text", output_field=Reading._meta.get_field("text"))
    ),
    "no longer matches the text of page 2": lambda: Passage.objects.update(end=F("end") - 1),
    "page 1 has no text stored": lambda: Page.objects.first().readings.update(current=False),
    "has name 'Other', but the log says 'Renamed'": lambda: Act.objects.update(name="Other"),
    "has status 'rejected', but its evidence": lambda: Act.objects.update(status="rejected"),
    "has value 'rejected', but the log": lambda: Verdict.objects.update(value="rejected"),
    "but was decided as": lambda: Act.objects.update(year=1999),
    "is missing, but decision": lambda: Verdict.objects.all().delete(),
    "is in no decision": lambda: Evidence.objects.update(ruling="dropped"),
    "is filed under no act": lambda: Evidence.objects.first().delete(),
}


@pytest.mark.parametrize("fault", DAMAGE)
def test_verify_names_what_is_wrong(corpus, reviewer, fault, tmp_path):
    act, report = make_act(corpus, passages=2), tmp_path / "faults.txt"
    judge_acts(acts=[act], value="accepted", by=reviewer)
    rename_act(act=act, name="Renamed", year=1964, by=reviewer)
    call_command("verify", output=report)
    assert report.read_text() == ""
    DAMAGE[fault]()
    with pytest.raises(CommandError, match="Faults found"):
        call_command("verify", output=report)
    assert fault in report.read_text()
