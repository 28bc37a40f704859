"""Corpora and documents in Django's admin. Staff see only the corpora that they administer."""

from dataclasses import replace
from itertools import chain
from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.html import format_html
from django.utils.http import content_disposition_header

from config.models import User
from extraction.access import corpora_of
from extraction.corpora import SAMPLE_IS_CLOSED, create_corpus, slug_of
from extraction.db_locks import lock_site
from extraction.errors import Refused
from extraction.ingest import document_actions
from extraction.ingest.discovery import uploaded
from extraction.ingest.forms import CorpusForm, DetailsForm
from extraction.ingest.intake import take_in
from extraction.models import Corpus, Document, Role
from extraction.runs.lifecycle import start_run
from extraction.runs.revisions import carry_forward_later
from extraction.spreadsheets.writer import CONTENT_TYPES, to_bytes
from extraction.views.uploads import tell
from review.exports.registry import export


def administered(request: HttpRequest) -> QuerySet[Corpus]:
    return corpora_of(cast(User, request.user), Role.ADMINISTRATOR)


class ByRole(admin.ModelAdmin[Any]):
    """Grants access by the user's role in a corpus, and ignores Django's model permissions."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        user = request.user
        return user.is_staff and (user.is_superuser or administered(request).exists())

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def get_view_on_site_url(self, obj: Corpus | Document | None = None) -> str | None:
        return obj.get_absolute_url() if obj else None

    @admin.display(description="In Shockbook")
    def screen(self, row: Corpus | Document) -> str:
        return format_html('<a href="{}">Open</a>', row.get_absolute_url())


class NewCorpusForm(CorpusForm):
    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        lock_site()  # the admin validates and saves in one transaction
        if not slug_of(name) or Corpus.objects.filter(slug=slug_of(name)).exists():
            raise forms.ValidationError("Give it a name of its own, with a letter or a digit.")
        return name


class OldCorpusForm(CorpusForm):
    country = None  # type: ignore[assignment]


@admin.register(Corpus)
class CorpusAdmin(ByRole):
    list_display = ["name", "slug", "country", "window", "screen"]
    fields = ["name", "country", "window"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Corpus]:
        return administered(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser and (not obj or obj.invented or not obj.documents.exists())

    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        corpus = self.get_object(request, object_id)
        if corpus and corpus.invented and self.has_delete_permission(request, corpus):
            return redirect("delete_sample")
        return super().delete_view(request, object_id, extra_context)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["country"] if obj else []

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        kwargs["form"] = OldCorpusForm if obj else NewCorpusForm
        return super().get_form(request, obj, change, **kwargs)

    def save_model(self, request: HttpRequest, obj: Corpus, form: Any, change: bool) -> None:
        if not change:
            made = create_corpus(name=obj.name, country=obj.country, by=cast(User, request.user))
            obj.pk, obj.slug = made.pk, made.slug
        obj.save(update_fields=["name", "window"])
        if "window" in form.changed_data:
            obj.documents.update(revision=F("revision") + 1)
            carry_forward_later.enqueue(obj, obj.documents.values_list("pk", flat=True))


class ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class BulkImportForm(forms.Form):
    corpus = forms.ModelChoiceField(
        Corpus.objects.none(),
        empty_label=None,
        error_messages={"invalid_choice": f"Choose one of these. {SAMPLE_IS_CLOSED}"},
    )
    upload = forms.Field(
        label="Files",
        widget=ManyFiles,
        help_text="Any number of documents or zips of them, and a manifest if you have one.",
    )


@admin.register(Document)
class DocumentAdmin(ByRole):
    form = DetailsForm
    list_display = ["name", "year", "page_count", "status", "corpus", "screen"]
    list_filter = ["status", ("corpus", admin.RelatedOnlyFieldListFilter), "language"]
    list_select_related = ["corpus"]
    search_fields = ["name", "title"]
    ordering = ["corpus", "year", "name"]
    readonly_fields = ["corpus", "name", "status", "error", "page_count", "sha256", "screen"]
    fields = [*DetailsForm.Meta.fields, *readonly_fields]
    actions = ["extract", "retry", "export_passages", "export_documents"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Document]:
        return super().get_queryset(request).filter(corpus__in=administered(request))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_module_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A document is removed on its own page, which keeps everything that cites it."""
        return False

    def save_model(self, request: HttpRequest, obj: Document, form: Any, change: bool) -> None:
        saved = document_actions.set_details(document=obj, details=form.changes)
        if warning := form.month_warning(saved):
            messages.warning(request, warning)

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = BulkImportForm(request.POST or None, request.FILES or None)
        corpora = administered(request).filter(invented=False)
        cast("forms.ModelChoiceField[Corpus]", form.fields["corpus"]).queryset = corpora
        if form.is_valid():
            sources = uploaded(form.cleaned_data["upload"])
            tell(request, take_in(corpus=form.cleaned_data["corpus"], sources=sources))
            return redirect("admin:extraction_document_changelist")
        context = {
            **self.admin_site.each_context(request),
            "title": "Import documents",
            "opts": self.opts,
            "form": form,
            "no_corpus": not corpora.exists(),
        }
        return TemplateResponse(request, "admin/extraction/document/import.html", context)

    @admin.action(description="Extract with the built-in extractor")
    def extract(self, request: HttpRequest, documents: QuerySet[Document]) -> None:
        if waiting := documents.exclude(status=Document.Status.READY).count():
            messages.warning(request, f"{waiting} left out: only a ready document is extracted.")
        for corpus in _corpora_of(documents):
            try:
                run = start_run(corpus=corpus, documents=documents, by=cast(User, request.user))
            except Refused as refusal:
                messages.error(request, f"{corpus}: {refusal}")
                continue
            if run:
                link = '{}: <a href="{}">{}</a> is under way.'
                messages.success(request, format_html(link, corpus, run.get_absolute_url(), run))
            else:
                messages.info(request, f"{corpus}: nothing is left to extract.")

    @admin.action(description="Retry failed files and unread pages")
    def retry(self, request: HttpRequest, documents: QuerySet[Document]) -> None:
        count = sum(document_actions.retry_reading(document=document) for document in documents)
        messages.info(request, f"{count} being read again." if count else "Nothing had failed.")

    @admin.action(description="Export their passages, of every status, as CSV")
    def export_passages(self, request: HttpRequest, documents: QuerySet[Document]) -> HttpResponse:
        return _download("passages", documents)

    @admin.action(description="Export their details as CSV")
    def export_documents(self, request: HttpRequest, documents: QuerySet[Document]) -> HttpResponse:
        return _download("documents", documents)


def _corpora_of(documents: QuerySet[Document]) -> QuerySet[Corpus]:
    return Corpus.objects.filter(pk__in=documents.values("corpus"))


def _download(name: str, documents: QuerySet[Document]) -> HttpResponse:
    parts = []
    for corpus in _corpora_of(documents):
        table = export(corpus, name, everything=True).table
        column = [column.name for column in table.columns].index("sha256")
        chosen = set(documents.filter(corpus=corpus).values_list("sha256", flat=True))
        parts.append([row for row in table.rows if row[column] in chosen])
    if not parts:
        return redirect("admin:extraction_document_changelist")
    return HttpResponse(
        to_bytes(replace(table, rows=chain(*parts)), "csv"),
        content_type=CONTENT_TYPES["csv"],
        headers={"Content-Disposition": content_disposition_header(True, f"{name}.csv")},
    )
