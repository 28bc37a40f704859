"""Django settings. docs/configuration.md lists what the environment can change."""

import os
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured

from config.home_folder import open_home, secret_in

django_stubs_ext.monkeypatch()

HOME = open_home()
env = environ.Env()


def _count(name: str, default: int, least: int) -> int:
    value = os.environ.get(name, "").strip() or str(default)
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number from {least}, not {value!r}.")
    return int(value)


# A wheel carries templates, static files and prompts inside this package; a checkout, beside it.
_PACKAGE = Path(__file__).resolve().parent
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent
FILES = HOME / Path(env("SHOCKBOOK_FILES", default="") or "files").expanduser()
CACHE = HOME / "cache"
CACHE_BYTES = _count("SHOCKBOOK_CACHE_MB", 2000, least=100) * 10**6

CHUNK_PAGES = _count("SHOCKBOOK_CHUNK_PAGES", 25, least=2)
CHUNK_OVERLAP = _count("SHOCKBOOK_CHUNK_OVERLAP", 5, least=0)
if CHUNK_OVERLAP >= CHUNK_PAGES:
    raise ImproperlyConfigured("SHOCKBOOK_CHUNK_OVERLAP must be less than SHOCKBOOK_CHUNK_PAGES.")
WORKERS = _count("SHOCKBOOK_WORKERS", min(max(os.cpu_count() or 1, 4), 16), least=1)

PREPARE_DATABASE = "config.backups.upgrade.prepare"
"""The function that commands call first, to create or upgrade the database."""
TASK_MODULES = [
    "extraction.page_images",
    "extraction.ingest.sample",
    "extraction.ingest.tasks",
    "extraction.profiles.improve.tasks",
    "extraction.runs.consolidation",
    "extraction.runs.revisions",
    "extraction.runs.tasks",
    "extraction.runs.trial",
    "review.audit.draw",
    "review.filing.tasks",
    "review.quotes.lists",
    "review.suggestions.tasks",
    "review.evaluation.crosscheck",
]
"""The modules that define tasks. They are imported when an unknown task is first named."""
FILING_TASK = "file_acts"
"""The task that extraction queues for a corpus when its mentions change."""
EXAMPLES = "review.evaluation.few_shot.build_examples"
"""The function that builds a run's few-shot examples, as plain data."""

DEBUG = False
SECRET_KEY = env("SHOCKBOOK_SECRET_KEY", default="") or secret_in(HOME / "secret_key")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"] + [
    host.strip() for host in env.list("SHOCKBOOK_ALLOWED_HOSTS", default=[])
]

# For a team's server: the address that people type, at which a proxy terminates HTTPS.
PUBLIC_URL = env("SHOCKBOOK_URL", default="").strip().rstrip("/")
PROXY = env("SHOCKBOOK_PROXY", default="") or "127.0.0.1"
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    if _public.scheme != "https" or not _public.hostname or _public.path:
        raise ImproperlyConfigured(
            f"SHOCKBOOK_URL must be like https://shockbook.example.org, not {PUBLIC_URL!r}."
        )
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "whitenoise.runserver_nostatic",
    "config",
    "extraction",
    "review",
    # `config.urls` loads the admin's modules, so that commands and workers need not.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "django_q",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "config.middleware.content_security_policy",
    "config.busy.BusyDatabase",
    "config.busy.Sessions",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "config.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "config.navigation.navigation",
                "config.health.worker_notice",
            ],
        },
    }
]

if _url := env("DATABASE_URL", default=""):
    _database = env.db_url_config(_url)
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(HOME / "shockbook.sqlite3")}
if _database.get("ENGINE") == "django.db.backends.sqlite3":
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
elif _database.get("ENGINE") != "django.db.backends.postgresql":
    raise ImproperlyConfigured("DATABASE_URL must begin with postgres:// or sqlite://.")
elif not find_spec("psycopg"):
    raise ImproperlyConfigured("PostgreSQL needs an optional extra: pip install '.[postgres]'.")
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
REQUEST_LOCK_SECONDS = 15
"""How long a person waits for a busy database. Workers and commands wait a minute or more."""
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 2000},
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "config.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
# Browsers share cookies between the ports of a host, and so with any other local Django site.
SESSION_COOKIE_NAME = "shockbook_session"
CSRF_COOKIE_NAME = "shockbook_csrf"

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
DATA_UPLOAD_MAX_NUMBER_FILES = 2000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

# `Job` rows record what is due and what is stale, so django-q2 must neither time out nor retry.
Q_CLUSTER = {
    "name": "shockbook",
    "orm": "default",
    "ALT_CLUSTERS": {},  # read whenever Q_CLUSTER_NAME is set, as the supervisor does
    "workers": WORKERS,
    "timeout": 6 * 3600,
    "retry": 24 * 3600,
    "queue_limit": 1,
    "ack_failures": True,
    "save_limit": -1,
    "daemonize_workers": False,
    "scheduler": False,
    "poll": 0.2,
    "log_level": "WARNING",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
