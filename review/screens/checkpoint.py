"""Renders Checkpoint 1. The queue, the act and its page come in one reply, so they always agree."""

from dataclasses import replace
from html import escape
from typing import Any
from urllib.parse import urlsplit

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Left
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.safestring import SafeString, mark_safe
from django_htmx.http import push_url, replace_url

from extraction.access import CorpusRequest, User
from extraction.models import Corpus, Document
from extraction.models.documents import KEY_LENGTH
from extraction.runs.editions import redoable
from review.models import Act, Ledger, Verdict
from review.screens.act_detail import ActDetail
from review.screens.queue import INSTRUMENTS, SORTS, STATUSES, Filters, Queue, with_status_for_user
from review.screens.reader import Reader, open_reader


def queue_of(request: CorpusRequest) -> Queue:
    return Queue(request.corpus, request.user, Filters.read(request.GET))


def draw_desk(
    request: CorpusRequest,
    act_id: str | None,
    *,
    queue: Queue | None = None,
    passage: int | None = None,
    status: int = 200,
    **extra: Any,
) -> HttpResponse:
    """Renders Checkpoint 1 with this act open: the panes for htmx, or else the whole page."""
    corpus, queue = request.corpus, queue or queue_of(request)
    # Read before the act, so that a decision made in between counts as unseen.
    seen = Ledger.now(corpus)
    act = with_status_for_user(corpus.acts.live(), request.user).filter(pk=act_id).first()
    # A split may take any of the passages.
    whole = "whole" in request.GET or extra.get("form") == "split"
    detail = ActDetail(act, request.user, passage, whole) if act else None
    home, query, page = queue.home, queue.suffix, queue.around(act)
    context = {
        "act": act,
        "status_label": STATUSES[act.status_for_user] if act else "",
        "detail": detail,
        "queue": queue,
        "page": page,
        "rest": queue.rest_of(act.in_package).count() if act and act.package else 0,
        "progress": page["progress"],
        "reader": _reader(corpus, detail, queue.filters),
        "reasons": Verdict.Reason.choices,
        "home": home,
        "here": f"{home}{act.pk}/" if act else home,
        "query": query,
        "seen": seen,
        "signed": f"?{queue.filters.query}&seen={seen}",
        **extra,
    }
    if request.htmx:
        response = render(request, "checkpoint/panes.html", context, status=status)
        _address(request, response, queue.filters, f"{context['here']}{query}")
    else:
        context |= _options(corpus, queue.filters)
        response = render(request, "checkpoint/checkpoint.html", context, status=status)
    add_never_cache_headers(response)
    return response


def _address(request: CorpusRequest, response: HttpResponse, filters: Filters, url: str) -> None:
    """Sets the browser's URL, with a history entry for each step but not each letter typed."""
    current = urlsplit(request.htmx.current_url or "")
    before = Filters.read(QueryDict(current.query))
    typing = before.q and filters.q != before.q and replace(before, q=filters.q) == filters
    same = (current.path, before) == (urlsplit(url).path, filters)
    (replace_url if typing or same else push_url)(response, url)


def _reader(corpus: Corpus, detail: ActDetail | None, filters: Filters) -> Reader | None:
    if detail and detail.current:
        quote = detail.current.quote
        return open_reader(quote.document, quote.page, quote.anchor)
    if detail and detail.unlocated:
        return open_reader(detail.unlocated[0].document, 1)
    documents = corpus.documents.filter(status=Document.Status.READY, page_count__gt=0)
    document = documents.filter(sha256__startswith=filters.document).order_by("year").first()
    return open_reader(document, 1) if document else None


def _options(corpus: Corpus, filters: Filters) -> dict[str, Any]:
    # Every member is listed: listing only those with verdicts would leak under blind review.
    judged = Exists(Verdict.objects.filter(by=OuterRef("pk"), act__corpus=corpus))
    people = User.objects.filter(Q(pk__in=corpus.memberships.values("user")) | judged)
    return {
        "statuses": STATUSES.items(),
        "instruments": INSTRUMENTS.items(),
        "sorts": SORTS.items(),
        "redoable": redoable(corpus).count(),
        "documents": _document_options(corpus, filters.document),
        "reviewers": people.order_by("username").values_list("username", flat=True),
    }


def _document_options(corpus: Corpus, chosen: str) -> SafeString:
    """Returns the document filter's options. A template is too slow for hundreds of them."""
    documents = corpus.documents.exclude(status=Document.Status.WITHDRAWN).order_by("year", "name")
    rows = documents.values_list(Left("sha256", KEY_LENGTH), "year", "title", "name")
    return mark_safe(
        "".join(
            f'<option value="{key}"{" selected" * (key == chosen)}>'
            f"{year or ''} {escape(title or name)}</option>"
            for key, year, title, name in rows
        )
    )


def survivor_id(act: Act) -> str | None:
    """Returns the id of the act to show for this one after any merges, or None if it is gone."""
    survivor = act.survivor()
    return None if survivor.status == Act.Status.GONE else survivor.pk
