"""The routes of this app's screens, which stand under /c/<corpus>/."""

from extraction.views import documents, files, home, people, profiles, runs, search, tables, uploads

urlpatterns = [
    *documents.urlpatterns,
    *files.urlpatterns,
    *home.urlpatterns,
    *people.urlpatterns,
    *profiles.urlpatterns,
    *runs.urlpatterns,
    *search.urlpatterns,
    *tables.urlpatterns,
    *uploads.urlpatterns,
]
site_urlpatterns = [*home.site_urlpatterns, *people.site_urlpatterns]
