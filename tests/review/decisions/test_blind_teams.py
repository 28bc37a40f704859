"""Whatever two blind reviewers and an administrator do, no verdict or shock is lost."""

import random
import zlib
from collections import Counter

import pytest
from django.core.management import call_command

from extraction.errors import Refused
from review.acts import decisions, evidence
from review.agreement.reviewers import set_second_review
from review.coding import decisions as coding
from review.coding.settings import set_second_coding
from review.coding.status import coding_statuses
from review.decisions.undo import undo
from review.models import Act, Protocol, Verdict
from review.models.shocks import Shock
from tests.factories import make_act, work

pytestmark = pytest.mark.slow

NAMES = ("Harbour", "Salt", "Wool", "Candle", "Window", "Paper")
STEPS = 120


class Team:
    """Takes random steps. Each method is one kind, and leans to the acts that it applies to."""

    def __init__(self, rng, corpus, reviewers, administrator):
        self.rng, self.corpus, self.administrator = rng, corpus, administrator
        self.people = [*reviewers, *reviewers, administrator]

    def statuses(self):
        return coding_statuses(self.corpus, self.corpus.acts.live())

    def act(self, wanted=lambda status: True):
        statuses = self.statuses()
        return self.rng.choice([one for one in statuses if wanted(one)] or statuses).act

    def judge(self, by):
        value = self.rng.choice(["accepted"] * 6 + ["rejected"] * 2 + ["deferred"])
        act = self.act(lambda one: one.act.status != "accepted" or self.rng.random() < 0.1)
        return decisions.judge_acts(acts=[act], value=value, reason="other", by=by)

    def rule(self, by):
        act = self.act(lambda one: one.act.review_state == "disputed")
        if act.review_state != "disputed":
            raise Refused("There is nothing to settle.")
        ruling = {"value": "accepted", "by": self.administrator, "adjudicating": True}
        return decisions.judge_acts(acts=[act], **ruling)

    def merge(self, by):
        return decisions.merge_acts(keep=self.act(), absorb=[self.act()], by=by)

    def split(self, by):
        act, name = self.act(), f"Part {self.corpus.acts.count()}"
        links = act.evidence.order_by("pk").values_list("pk", flat=True)[:1]
        part = evidence.split_act(act=act, link_ids=links, name=name, year=1964, by=by)
        return part.decisions.get()

    def code(self, by):
        act = self.act(lambda one: one.needs(by, administrator=False))
        figures = self.rng.choice(["1", "1", "2"])
        quarter = f"{1900 + zlib.crc32(act.name.encode()) % 100}Q1"
        shock = Shock(direction=-1, figures=figures, quarter=quarter, motivation="long_run")
        return coding.save_shock(act=act, shock=shock, finished=False, by=by)

    def finish(self, by):
        act = self.act(lambda one: (own := one.shown_to(by)) and not own.finished)
        return coding.finish_coding(act=act, by=by)

    def settle(self, by):
        act = self.act(lambda one: one.state == "disputed")
        slot = self.rng.choice(["first", "second"])
        return coding.adjudicate_coding(act=act, slot=slot, by=self.administrator)

    def undo(self, by):
        log = self.corpus.decisions.in_effect().filter(acts__isnull=False).distinct()
        recent = list(log.order_by("-pk")[:4])
        if not recent:
            raise Refused("There is nothing to undo.")
        return undo(decision=self.rng.choice(recent), by=by)

    def state(self):
        live = self.statuses()
        unrejected = [one for one in live if one.act.status != "rejected"]
        verdicts = Verdict.objects.exclude(value="deferred")
        return {
            "verdicts": set(verdicts.values_list("pk", "by", "capacity", "value")),
            "accepted": {one.act.pk for one in live if one.act.status == "accepted"},
            "accepting": {
                (verdict.act_id, verdict.by_id)
                for verdict in verdicts.filter(
                    value="accepted", act__review_state="awaiting_second"
                )
            },
            "disputed": {one.act.pk for one in live if one.act.review_state == "disputed"},
            "coders disagree": {one.pair[0].pk for one in live if one.state == "disputed"}
            | {one.pair[0].pk for one in coding_statuses(self.corpus, self.gone()) if one.pair},
            "shocks": {
                (shock.quarter, shock.figures)
                for one in unrejected
                for held in ([one.counted] if one.counted else one.codings.values())
                for shock in held.loaded
            },
            "rows": set(Shock.objects.values_list("pk", "coded_by", "quarter", "figures")),
        }

    def gone(self):
        return self.corpus.acts.filter(status="gone")


def survivor(pk):
    return Act.objects.get(pk=pk).survivor()


def assert_nothing_lost(decision, before, after):
    """A decision takes away only what it is for, and only from those entitled to."""
    undone = decision.undoes
    administrator = decision.by.username == "administrator"
    if undone:
        assert administrator or undone.by == decision.by
    author = (undone or decision).by
    kind = (undone or decision).kind
    for _, by, *_ in before["verdicts"] - after["verdicts"]:
        assert by == author.pk
        assert kind in ("accept", "reject", "defer", "adjudicate")
    for _, coded_by, *_ in before["rows"] - after["rows"]:
        assert undone
        assert coded_by == author.username or author.username == "administrator" or kind == "merge"
    if kind not in ("adjudicate", "merge"):
        assert before["disputed"] <= after["disputed"]
    if kind != "adjudicate_coding" and author.username != "administrator":
        assert before["coders disagree"] <= after["coders disagree"] or (undone and kind == "merge")
    if decision.kind in ("merge", "split"):
        assert before["shocks"] <= after["shocks"]
        assert {survivor(pk).pk for pk in before["accepted"]} <= after["accepted"]
        assert {survivor(pk).pk for pk in before["disputed"]} <= after["disputed"]
        for pk, by in before["accepting"]:
            act = survivor(pk)
            assert act.status == "accepted" or act.verdicts.filter(by=by, value="accepted").exists()


@pytest.mark.parametrize("seed", range(6))
def test_random_blind_work_loses_no_verdict_or_shock(
    seed, corpus, reviewer, second_reviewer, administrator, monkeypatch
):
    # The real sample goes by random ids. This one goes by name, so that a seed decides all.
    if seed % 2:
        monkeypatch.setattr(Protocol, "needs_second_review", lambda _, act: len(act.name) % 3 > 0)
    for name in NAMES:
        make_act(corpus, f"{name} Duty Act of 1964", passages=3)
    set_second_review(corpus=corpus, percent=100, by=administrator)
    set_second_coding(corpus=corpus, required=True, by=administrator)
    rng, made = random.Random(seed), Counter()
    team = Team(rng, corpus, [reviewer, second_reviewer], administrator)
    steps = [team.judge, team.code] * 4 + [team.finish, team.undo] * 3 + [team.merge] * 2
    steps += [team.split, team.rule, team.settle]
    before = team.state()
    for _ in range(STEPS):
        try:
            decision = rng.choice(steps)(rng.choice(team.people))
        except Refused:
            assert team.state() == before
            continue
        work()
        after = team.state()
        assert_nothing_lost(decision, before, after)
        made[decision.kind] += 1
        before = after
    assert made.keys() >= {"accept", "reject", "merge", "split", "code", "undo"}
    call_command("verify")
