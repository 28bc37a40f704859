"""Marks the pages of an audit, and reports what they show."""

from collections import defaultdict
from dataclasses import dataclass

from extraction.access import User
from extraction.errors import Refused
from extraction.models import Corpus, Page
from review.audit.stratified import MissEstimate, Tally, estimate
from review.decisions.log import deciding
from review.decisions.undo import undo
from review.models import Act, Decision, Evidence
from review.models.audits import Audit, AuditPage, Stratum

KIND = "audit"
Mark = AuditPage.Mark


@dataclass(frozen=True)
class AuditedPage:
    """A drawn page, with the acts that have evidence on it now."""

    drawn: AuditPage
    acts: list[Act]

    @property
    def mark(self) -> str:
        """The page's mark, or "" while evidence that has since come or gone contradicts it."""
        return self.drawn.mark if (self.drawn.mark == Mark.MISSED) == bool(self.acts) else ""


@dataclass(frozen=True)
class Report:
    audit: Audit
    findings: list[AuditedPage]
    strata: dict[Stratum, Tally]
    new_acts: list[Act]
    """The acts on missed pages that the corpus did not offer when the sample was drawn."""

    @property
    def estimate(self) -> MissEstimate | None:
        return estimate(list(self.strata.values()))

    @property
    def population(self) -> int:
        return sum(tally.pages for tally in self.strata.values())

    @property
    def drawn(self) -> int:
        return len(self.findings)

    @property
    def checked(self) -> int:
        return sum(tally.checked for tally in self.strata.values())

    @property
    def missed(self) -> int:
        return sum(tally.missed for tally in self.strata.values())

    @property
    def reopened(self) -> int:
        return sum(page.mark != page.drawn.mark for page in self.findings)

    @property
    def complete(self) -> bool:
        return self.checked == self.drawn


def reports_of(corpus: Corpus) -> list[Report]:
    """Returns a report for every drawn audit, finished or not, oldest first."""
    return [report(a) for a in corpus.audits.filter(state=Audit.State.DRAWN).order_by("number")]


def report(audit: Audit) -> Report:
    drawn = list(audit.pages.select_related("page__document", "by"))
    links = evidence_on([row.page for row in drawn])
    audited = [
        AuditedPage(row, list(dict.fromkeys(link.act for link in links[row.page]))) for row in drawn
    ]
    strata = {}
    for stratum in Stratum:
        marks = [page.mark for page in audited if page.mark and page.drawn.stratum == stratum]
        strata[stratum] = Tally(audit.strata.get(stratum, 0), len(marks), marks.count(Mark.MISSED))
    found = {act for page in audited if page.mark == Mark.MISSED for act in page.acts}
    known = _known(audit) if found else set()
    new = sorted((act for act in found if act.pk not in known), key=lambda a: (a.year or 0, a.name))
    return Report(audit, audited, strata, new)


def _known(audit: Audit) -> set[str]:
    """Returns the ids of the acts offered at the draw, following any merges since."""
    merged = dict(audit.corpus.acts.exclude(merged_into=None).values_list("pk", "merged_into"))
    known = set()
    for pk in audit.known_acts:
        while pk in merged:
            pk = merged[pk]
        known.add(pk)
    return known


def evidence_on(pages: list[Page]) -> dict[Page, list[Evidence]]:
    """Returns the evidence for offered acts on each of these pages."""
    wanted = {(page.document_id, page.number): page for page in pages}
    numbers = {number - back for _, number in wanted for back in (0, 1)}
    links = Evidence.objects.filter(
        Evidence.COUNTS,
        act__status__in=Act.OFFERED,
        document__in={document for document, _ in wanted},
        passage__page__in=numbers,
    )
    found = defaultdict(list)
    for link in links.select_related("act", "passage").order_by("pk"):
        for number in {link.passage.page, link.passage.last_page} if link.passage else ():
            if page := wanted.get((link.document_id, number)):
                found[page].append(link)
    return found


def mark_page(*, drawn: AuditPage, mark: str, by: User, seen: str | None = None) -> Decision:
    """Marks a page as empty or missed. `seen` is its mark when this person last saw it."""
    if mark not in Mark.values:
        raise Refused("A page is marked as empty or as holding missed evidence.")
    audit, page = drawn.audit, drawn.page
    with deciding(audit.corpus, kind=KIND, by=by) as draft:
        links = evidence_on([page])[page]
        if mark == Mark.MISSED and not links:
            raise Refused(
                "First add what is there: select the passage on the page, "
                "then add it as a new act or attach it to one."
            )
        if mark == Mark.EMPTY and links:
            raise Refused(
                f"A passage on this page is evidence for “{links[0].act}”, so it is not empty. "
                "If it is no evidence, drop that passage or reject the act first."
            )
        drawn.refresh_from_db(fields=["mark", "by"])
        if drawn.mark == mark or (seen not in (None, drawn.mark) and drawn.by not in (None, by)):
            label = Mark(drawn.mark).label.lower()
            raise Refused(f"{drawn.by} has already marked this page: {label}.")
        draft.update(drawn, mark=mark, by=by)
        draft.summary = (
            f"Marked page {page.number} of {page.document} in audit {audit.number}: "
            f"{Mark(mark).label.lower()}"
        )
    return draft.decision


def last_mark(audit: Audit, by: User) -> Decision | None:
    """Returns this person's latest mark in the audit that has not been undone."""
    pages = set(audit.pages.values_list("pk", flat=True))
    marks = audit.corpus.decisions.in_effect().filter(kind=KIND, by=by).order_by("-pk")
    return next((mark for mark in marks.iterator() if mark.changes[0]["pk"] in pages), None)


def undo_last_mark(*, audit: Audit, by: User, seen: int | None = None) -> AuditPage:
    """Undoes this person's latest mark, and returns its page. `seen` is the id of the one meant."""
    if not (decision := last_mark(audit, by)):
        raise Refused("You have no mark in this audit to undo.")
    if seen not in (None, decision.pk):
        raise Refused("That mark is undone already, or is no longer your last.")
    undo(decision=decision, by=by)
    return audit.pages.get(pk=decision.changes[0]["pk"])
