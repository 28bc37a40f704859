"""The home page: the corpora that a person may open, a new one, and the sample."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count, Max, Min, Q, Sum
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from extraction import corpora
from extraction.access import CorpusRequest, corpora_of, corpus_view
from extraction.db_locks import lock_site
from extraction.errors import Refused
from extraction.ingest import limits
from extraction.ingest.forms import CorpusForm
from extraction.ingest.sample import foreign_documents, open_sample
from extraction.ingest.sample.deleting import delete_sample
from extraction.lexicon.countries import load_country
from extraction.models import Corpus, Document
from extraction.parsing.pages import MB
from extraction.views.uploads import by_script, receive, tell


class HomeForm(CorpusForm):
    newest = forms.IntegerField(required=False)
    """The id of the newest corpus when the form was drawn."""


def home(request: CorpusRequest) -> HttpResponse:
    unused = not Corpus.objects.filter(slug=corpora.DEFAULT).exists()
    form = HomeForm(request.POST or None, initial={"name": corpora.DEFAULT.title() * unused})
    if request.method == "POST":
        _require_superuser(request)
        if corpus := _create(request, form):
            if by_script(request):
                upload = reverse("upload", args=[corpus.slug])
                return JsonResponse({"upload": upload, "next": corpus.get_absolute_url()})
            if request.FILES:
                tell(request, receive(request, corpus))
            return redirect("documents", corpus.slug)
        if by_script(request):
            problems = [str(error) for errors in form.errors.values() for error in errors]
            return JsonResponse({"refusals": problems}, status=422)
    kept = ~Q(documents__status=Document.Status.WITHDRAWN)
    listed = Corpus.objects.filter(pk__in=corpora_of(request.user)).annotate(
        document_count=Count("documents", filter=kept),
        page_count=Sum("documents__page_count", filter=kept, default=0),
        first_year=Min("documents__year", filter=kept),
        last_year=Max("documents__year", filter=kept),
    )
    context = {
        "form": form,
        "largest_mb": limits.FILE_BYTES // MB,
        "corpora": [(c, load_country(c.country)) for c in listed.order_by("invented", "name")],
        "newest": max((corpus.pk for corpus in listed), default=0),
        "has_sample": any(corpus.invented for corpus in listed),
    }
    return render(request, "documents/home.html", context, status=422 if form.errors else 200)


def _require_superuser(request: CorpusRequest) -> None:
    if not request.user.is_superuser:
        raise PermissionDenied("Only a superuser can create or delete a corpus.")


@transaction.atomic
def _create(request: CorpusRequest, form: HomeForm) -> Corpus | None:
    """Creates the corpus, or returns the one that this form made when it was sent before."""
    if not form.is_valid():
        return None
    lock_site()
    draft, newest = form.instance, form.cleaned_data["newest"]
    if newest is not None:
        alike = Corpus.objects.filter(name=draft.name, country=draft.country, window=draft.window)
        if made := alike.filter(pk__gt=newest, memberships__user=request.user).first():
            return made
    try:
        corpus = corpora.create_corpus(name=draft.name, country=draft.country, by=request.user)
    except Refused as refusal:
        form.add_error("name", str(refusal))
        return None
    corpus.window = draft.window
    corpus.save(update_fields=["window"])
    return corpus


@require_POST
def sample(request: CorpusRequest) -> HttpResponse:
    _require_superuser(request)
    return redirect("documents", open_sample(by=request.user).slug)


def sample_deletion(request: CorpusRequest) -> HttpResponse:
    _require_superuser(request)
    corpus = Corpus.objects.filter(invented=True).first()
    if corpus is None:
        return redirect("home")
    if request.method != "POST":
        context = {"sample": corpus, "others": foreign_documents(corpus)}
        return render(request, "documents/delete_sample.html", context)
    try:
        delete_sample(corpus=corpus)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("delete_sample")
    messages.success(request, "The sample is deleted.")
    return redirect("home")


@corpus_view()
def corpus_home(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    return redirect("documents", corpus.slug)


urlpatterns = [path("", corpus_home, name="corpus")]
site_urlpatterns = [
    path("", home, name="home"),
    path("sample/", sample, name="sample"),
    path("sample/delete/", sample_deletion, name="delete_sample"),
]
