"""Whatever the first person decided, the second sees the same bytes on every route."""

import io
import re
import zipfile

import pytest
from django.db import transaction

from extraction.errors import Refused
from extraction.passages import passages_at
from extraction.set_aside import SetAside
from review.acts.decisions import add_act, comment_on, judge_acts
from review.agreement.reviewers import set_second_review
from review.audit.draw import SIZES, start_audit
from review.coding import decisions as coding
from review.coding.settings import set_second_coding
from review.decisions.undo import undo
from review.exports.registry import DESCRIPTIONS
from review.exports.releases import digest_of, release_warnings, sign_off
from review.method.terms import NoShock
from review.models.shocks import Shock
from review.screens.queue import INSTRUMENTS, SORTS, STATUSES
from review.series.current import Dataset
from tests.config.test_every_route import routes
from tests.factories import make_act, make_document, make_run, mention, place_of, work
from tests.review.coding.coders import accepted_act, code

pytestmark = pytest.mark.slow

NAME, CUT = "Lamp Oil Act of 1964", "The Lamp Oil Act of 1964 cut the duty."
# A form's tokens are random. `seen` counts the changes to the whole corpus, and no screen shows it.
UNTELLING = r'(?<=token" value=")\w+|(?<=nonce" value=")[\w-]+|(?<=seen)\W+(value\W+)?\d+'
TIMES = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[:\d.]*|\d\d:\d\d\b"


def paths(act):
    document = act.evidence.first().document
    known = {"corpus": "default", "act_id": act.pk, "key": document.key}
    for route, _ in routes():
        if route.startswith("c/") and "<slug:table>" not in route and "image" not in route:
            yield "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda m: known.get(m[1], "1"), route)
    more = [
        *(f"review/?status={status}" for status in STATUSES),
        *(f"review/?sort={sort}" for sort in SORTS),
        *(f"review/?instrument={instrument}" for instrument in INSTRUMENTS),
        *(f"exports/{table}.csv?all={n}" for table in DESCRIPTIONS for n in (0, 1)),
        *("review/?reviewer=reviewer", "coding/?show=all", "coding/?show=waiting"),
        *("search/?q=duty", "reader/acts/?find=lamp", "set-aside/?unoffered=1"),
        *(f"decisions/?{query}" for query in (f"act={act.pk}", "by=reviewer", "q=telling")),
    ]
    yield from ("/", *(f"/c/default/{path}" for path in more))


def seen_by(clients, act, administrator):
    """Every reply to these clients, and the files of a release made now."""
    found = {}
    for (who, client), path in ((one, path) for one in clients.items() for path in paths(act)):
        reply = client.get(path)
        found[who, path] = f"{reply.status_code} {reply.getvalue().decode(errors='replace')}"
    warnings = digest_of(release_warnings(Dataset(act.corpus)))
    release = sign_off(corpus=act.corpus, by=administrator, acknowledged=warnings)
    with zipfile.ZipFile(io.BytesIO(release.content)) as archive:
        # The data package holds only the other files' hashes, and the time.
        names = set(archive.namelist()) - {"datapackage.json"}
        found |= {("release", name): archive.read(name).decode("latin-1") for name in names}
    return {key: re.sub(f"{UNTELLING}|{TIMES}", "", text) for key, text in found.items()}


@pytest.fixture
def views_after(corpus, second_reviewer, administrator, reviewer, client_of, monkeypatch):
    """Gives what the others see of an act after each of several histories, each rolled back."""
    monkeypatch.setattr("secrets.randbelow", lambda limit: 0)  # the seed offered for an audit
    code(reviewer, accepted_act(corpus, reviewer, "Salt Act of 1963", 1963))
    clients = {user.username: client_of(user) for user in (second_reviewer, administrator)}

    def compare(act, histories):
        start_audit(corpus=corpus, size=SIZES[0], seed=1, by=administrator)
        work()
        for history in histories:
            with transaction.atomic():
                history()
                work()
                yield seen_by(clients, act, administrator)
                transaction.set_rollback(True)

    return compare


def assert_all_alike(views):
    first, *others = views
    assert sum(text.startswith("200 ") for text in first.values()) > 100
    for other in others:
        assert [key for key in first if other[key] != first[key]] == []


def report_of(corpus):
    return make_document(corpus, CUT, "The duty on salt and the tax on wool stayed as they were.")


@pytest.mark.parametrize("origin", ["offered", "set aside"])
def test_a_first_verdict_changes_nothing_that_others_see(
    corpus, reviewer, second_reviewer, administrator, views_after, origin
):
    aside = SetAside.PROPOSAL if origin == "set aside" else None
    make_run(report_of(corpus), mention(NAME, 1964, CUT, set_aside=aside))
    act = corpus.acts.get(name=NAME)
    set_second_review(corpus=corpus, percent=100, by=administrator)
    judge_acts(acts=[corpus.acts.get(year=1963)], value="accepted", by=second_reviewer)

    def judge(value, **more):
        return judge_acts(acts=[act], value=value, by=reviewer, **more)

    def waver():
        undo(decision=judge("accepted"), by=reviewer)
        comment_on(act=act, text="A telling comment.", by=reviewer)
        judge("rejected", reason="proposal", note="A telling note.")

    histories = [lambda: judge("accepted"), lambda: judge("rejected", reason="duplicate"), waver]
    assert_all_alike(list(views_after(act, histories)))


def test_an_added_act_looks_like_an_extracted_one_to_its_second_reviewer(
    corpus, reviewer, second_reviewer, administrator, client_of
):
    set_second_review(corpus=corpus, percent=100, by=administrator)
    other = make_act(corpus, "Salt Act of 1963", 1963)
    judge_acts(acts=[other], value="accepted", by=reviewer)
    report, client, views = report_of(corpus), client_of(second_reviewer), []

    def add():
        passages = list(passages_at(report, [place_of(report, CUT)]).values())
        add_act(corpus=corpus, name=NAME, year=1964, passages=passages, by=reviewer)

    def reject():
        make_run(report, mention(NAME, 1964, CUT, confidence=0.97, reasoning="It names a law."))
        judge_acts(acts=[corpus.acts.get(name=NAME)], value="rejected", reason="other", by=reviewer)

    for history in (add, reject):
        with transaction.atomic():
            history()
            act = corpus.acts.get(name=NAME)
            asked = [f"review/{act.pk}/", f"review/{act.pk}/merge/", "decisions/"]
            asked += [f"review/?sort={sort}" for sort in SORTS]
            asked += ["exports/acts.csv?all=1", "exports/passages.csv?all=1"]
            text = "".join(client.get(f"/c/default/{path}").getvalue().decode() for path in asked)
            ids = rf"{act.pk}|(?<=link|alue)=\"?{act.evidence.get().pk}\b"
            views.append(re.sub(f"{UNTELLING}|{ids}", "", text))
            transaction.set_rollback(True)
    assert views[0] == views[1]


def shock(figures, effective="1964-04-01", motivation="long_run"):
    dates = {"date_signed": "1964-02-26", "date_effective": effective}
    return Shock(direction=-1, figures=figures, motivation=motivation, currency="USD", **dates)


def test_a_first_coding_changes_nothing_that_others_see(
    corpus, reviewer, administrator, views_after
):
    make_run(report_of(corpus), mention(NAME, 1964, CUT))
    act = corpus.acts.get(name=NAME)
    judge_acts(acts=[act], value="accepted", by=reviewer)
    set_second_coding(corpus=corpus, required=True, by=administrator)
    mine = {"act": act, "by": reviewer}

    def coded(*shocks):
        for one in shocks:
            made = coding.save_shock(shock=one, **mine)
        if len(shocks) > 1:
            undo(decision=made, by=reviewer)
        if not shocks:
            coding.code_no_shock(reason=next(iter(NoShock)), note="A telling note.", **mine)
        coding.finish_coding(**mine)

    several = shock("1"), shock("2", "1965-01-01", "countercyclical"), shock("3")
    histories = [coded, lambda: coded(shock("8.4")), lambda: coded(*several)]
    assert_all_alike(list(views_after(act, histories)))


def test_blind_coders_undo_their_own_work_until_both_have_finished(
    corpus, reviewer, second_reviewer, administrator
):
    set_second_coding(corpus=corpus, required=True, by=administrator)
    act = accepted_act(corpus, reviewer)
    slip = coding.save_shock(act=act, shock=shock("48"), finished=False, by=reviewer)
    coding.save_shock(act=act, shock=shock("6"), finished=False, by=second_reviewer)
    undo(decision=slip, by=reviewer)
    coding.save_shock(act=act, shock=shock("8.4"), finished=False, by=reviewer)
    for by in (reviewer, second_reviewer):
        last = coding.finish_coding(act=act, by=by)
    for by in (second_reviewer, administrator):
        with pytest.raises(Refused, match="each coder has seen the other's"):
            undo(decision=last, by=by)
