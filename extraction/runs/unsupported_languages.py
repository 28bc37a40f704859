"""Documents in a language for which the built-in extractor has no rules."""

from collections import defaultdict

from django.db.models import F, QuerySet

from extraction.lexicon.languages import language_codes
from extraction.models import Document, Run, RunDocument
from extraction.parsing.language import LANGUAGES


def without_rules(documents: QuerySet[Document]) -> QuerySet[Document]:
    """Returns the documents in such a language, unless Claude has done their present revision."""
    by_claude = RunDocument.objects.filter(
        run__extractor=Run.Extractor.CLAUDE,
        state=RunDocument.State.DONE,
        revision=F("document__revision"),
    )
    return (
        documents.filter(status__in=[Document.Status.READY, Document.Status.NEEDS_YEAR])
        .exclude(language__in=language_codes())
        .exclude(pk__in=by_claude.values("document"))
    )


def language_label(code: str) -> str:
    return f"No rules for {LANGUAGES.get(code, code)}" if code else "Language not recognised"


def language_warning(code: str) -> str:
    if not code:
        return (
            "Its language was not recognised, so the built-in extractor reads it as English. "
            "In another language it will find few acts or none: use Claude for that."
        )
    return (
        f"The built-in extractor has no rules for {LANGUAGES.get(code, code)}, so it will find "
        "few acts or none. Use Claude, add the acts by hand, or write a language file."
    )


def language_warnings(documents: QuerySet[Document]) -> list[str]:
    """Returns a warning for each such language, which names the first of its documents."""
    places = defaultdict(list)
    for document in without_rules(documents).order_by("name", "sha256"):
        places[document.language].append(document.place)
    return [
        f"{first}{f' and {len(others):,} more' * bool(others)}: {language_warning(code)}"
        for code, (first, *others) in places.items()
    ]


def language_warnings_of(run: Run) -> list[str]:
    if run.extractor != Run.Extractor.BUILTIN:
        return []
    return language_warnings(run.corpus.documents.filter(pk__in=run.documents.values("document")))
