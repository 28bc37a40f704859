"""Finds and creates corpora."""

from django.db import transaction
from django.utils.text import slugify

from extraction.access import User
from extraction.db_locks import lock_site
from extraction.errors import Refused
from extraction.lexicon.countries import load_country
from extraction.lexicon.toml_files import DataFileError
from extraction.models import Corpus, Role

DEFAULT = "default"
DEFAULT_COUNTRY = "US"
SAMPLE_IS_CLOSED = (
    "The sample holds only invented reports. Import your documents into a corpus of their own."
)


def slug_of(name: str) -> str:
    return slugify(name, allow_unicode=True)[:60]


def corpus_named(name: str) -> Corpus:
    if corpus := Corpus.objects.filter(slug=slug_of(name)).first():
        return corpus
    if known := ", ".join(Corpus.objects.values_list("slug", flat=True)):
        raise Refused(f"There is no corpus called {name!r}. Choose with --corpus from: {known}.")
    raise Refused("There is no corpus yet. Begin with: shockbook import_documents FOLDER")


def corpus_or_default(name: str) -> Corpus:
    """Returns the corpus for its rules alone. The default one need not exist yet."""
    if name == DEFAULT:
        return Corpus.objects.filter(slug=name).first() or Corpus(country=DEFAULT_COUNTRY)
    return corpus_named(name)


@transaction.atomic
def create_corpus(*, name: str, country: str, by: User | None = None) -> Corpus:
    name, slug = name.strip(), slug_of(name)
    if not slug or len(name) > 120:
        raise Refused("A corpus needs a name with a letter or digit, of 120 characters at most.")
    lock_site()
    if Corpus.objects.filter(slug=slug).exists():
        raise Refused(f"There is already a corpus called {slug!r}.")
    corpus = Corpus.objects.create(slug=slug, name=name, country=country_code(country))
    if by:
        corpus.memberships.create(user=by, role=Role.ADMINISTRATOR)
    return corpus


@transaction.atomic
def open_corpus(*, name: str, country: str | None = None) -> Corpus:
    """Returns the corpus of that name, created if need be. It refuses a different country."""
    lock_site()
    corpus = Corpus.objects.filter(slug=slug_of(name)).first()
    if corpus is None:
        return create_corpus(name=name, country=country or DEFAULT_COUNTRY)
    if country and country_code(country) != corpus.country:
        raise Refused(
            f"The corpus {corpus.slug!r} holds documents of {corpus.country}. "
            f"Give those of {country_code(country)} their own, with --corpus NAME."
        )
    return corpus


def country_code(country: str) -> str:
    try:
        return load_country(country).code
    except DataFileError as error:
        raise Refused(str(error)) from error
