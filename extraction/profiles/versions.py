"""Adopting a proposal as a profile's next version, and rolling one back."""

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from extraction.access import User
from extraction.errors import Refused
from extraction.jobs import queue
from extraction.models import Corpus
from extraction.models.profiles import ProfileVersion, Proposal
from extraction.profiles.documents import profiles_of
from extraction.profiles.improve.loop import best_profile
from extraction.profiles.improve.records import cycle_of, cycles_of, start_of


def obstacle(proposal: Proposal) -> str:
    """Returns why a proposal cannot be adopted, or an empty string if it can."""
    improvement, start = proposal.improvement, start_of(proposal.improvement)
    if not cycle_of(proposal).accepted:
        return "Only a proposal that passed its test can be adopted."
    cycles = cycles_of(improvement)
    steps = [best_profile(start, cycles[:count]).rules for count in range(len(cycles) + 1)]
    current = profiles_of(improvement.corpus)[start.name].rules
    if current in steps[proposal.number :]:
        return "Its rules are in force."
    if current not in steps:
        return "The rules have changed since this was tested. Look for improvements again."
    return ""


@transaction.atomic
def adopt(*, proposal: Proposal, by: User | None) -> ProfileVersion:
    """Adopts a proposal, with the accepted ones before it, on top of which it was tested."""
    improvement = proposal.improvement
    corpus = _locked(improvement.corpus)
    if reason := obstacle(proposal):
        raise Refused(reason)
    profile = best_profile(start_of(improvement), cycles_of(improvement)[: proposal.number])
    last = corpus.profile_versions.filter(name=profile.name).aggregate(last=Max("number"))["last"]
    number = max(last or 0, profile.version) + 1
    content = profile.model_copy(update={"version": number}).model_dump(mode="json")
    _queue_cleaning(corpus)
    return corpus.profile_versions.create(
        name=profile.name, number=number, content=content, proposal=proposal, by=by
    )


@transaction.atomic
def roll_back(*, version: ProfileVersion, by: User | None) -> None:
    corpus = _locked(version.corpus)
    if profiles_of(corpus)[version.name].version != version.number:
        raise Refused("Only the version that is in force can be rolled back.")
    version.rolled_back_at, version.rolled_back_by = timezone.now(), by
    version.save()
    _queue_cleaning(corpus)


def _locked(corpus: Corpus) -> Corpus:
    return Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)


def _queue_cleaning(corpus: Corpus) -> None:
    # Removed documents too, since they may be restored.
    queue.task_named("clean_again").enqueue(corpus, corpus.documents.values_list("pk", flat=True))
