"""A run reads a sample of what it screens out, and says what that suggests."""

import pytest

from tests.factories import make_document
from tests.fake_anthropic.replies import act, entries_in, faithful, found, pages_in

KEPT = "The Salt Tax Act of 1964 reduced the tax by 5 percent."


@pytest.fixture(autouse=True)
def _report(corpus):
    make_document(
        corpus,
        KEPT,
        *(
            f"The quay took {n} pence from the boats that came in, and the men went home."
            for n in range(61)
        ),
    )


def test_a_sample_without_acts_gives_an_upper_bound(corpus, claude, standin, viewer, client_of):
    said = claude("--samples", "1")
    assert "4 pages read and 58 screened out" in said
    assert "2 of the pages that it would have left out were read too, and none held" in said
    assert "about 0 of the other 58, and on 38 at most" in said
    part = corpus.runs.get().documents.get()
    assert [page.number for page in pages_in(standin.asked[0])] == [1, 2, *part.sampled]
    assert "38 at most" in client_of(viewer).get(part.run.get_absolute_url()).text
    assert "as a check on the screen" in client_of(viewer).get(part.get_absolute_url()).text


@pytest.mark.parametrize(("name", "is_new"), [("Quay Dues Act of 1964", True), (KEPT[4:24], False)])
def test_an_act_that_only_the_sample_gave_is_offered_and_named(
    corpus, claude, standin, name, is_new
):
    def respond(asked):
        if entries_in(asked):
            return found()
        quay = act(name, pages_in(asked)[-1].text.strip())
        return found(*faithful(asked)["acts"], quay)

    standin.respond = respond
    said = claude("--samples", "1")
    assert "1 held evidence of an act. That suggests evidence on about 29 of the other 58" in said
    assert (f"Found only in the sample: {name}." in said) == is_new
    assert corpus.acts.offered().count() == 1 + is_new


def test_without_the_screen_there_is_no_sample(claude):
    assert "check on the screen" not in claude("--samples", "1", "--no-screen")
