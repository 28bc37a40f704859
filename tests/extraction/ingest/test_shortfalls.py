"""What Shockbook could not read, or has no rules for, is said wherever completeness is reported."""

import pytest
from django.core.management import call_command

from extraction.ingest import document_actions
from extraction.models import Run
from review.exports.releases import release_warnings
from review.series.current import Dataset
from tests.extraction.ingest.files import ACT, one, partly_faded_scan

SPANISH = (
    "Informe de la hacienda\n\n3 de marzo de 1991\n\nLa ley del puerto sube el impuesto de los "
    "granos, y con el dinero se van a pagar las obras que el reino necesita para una flota nueva."
)
TURKISH = "Meclis geçen yıl liman vergisini indiren kanunu kabul etti, gelirler biraz azaldı. " * 4


@pytest.mark.parametrize(
    ("text", "warning", "label"),
    [
        (SPANISH, "has no rules for Spanish", "o rules for Spanish"),
        (TURKISH, "language was not recognised", "anguage not recognised"),
    ],
)
def test_a_language_with_no_rules_is_named_at_import_in_the_list_and_after_a_run(
    corpus, administrator, client_of, tmp_path, capsys, text, warning, label
):
    (tmp_path / "informe_1991.txt").write_text(text, "utf-8")
    (tmp_path / "report_1965.txt").write_text(ACT, "utf-8")
    for command in (("import_documents", tmp_path), ("extract",)):
        call_command(*command)
        said = " ".join(capsys.readouterr().err.split())
        assert warning in said
        assert "report_1965" not in said
    client, document = client_of(administrator), corpus.documents.get(year=1991)
    for page in (document, Run.objects.get()):
        assert warning in client.get(page.get_absolute_url()).text
    for address in ("documents", "coverage"):
        assert client.get(f"/c/default/{address}/").text.count(label + "<") == 1
    assert "informe_1991.txt: " in client.get("/c/default/documents/").text
    assert sum(warning in line for line in release_warnings(Dataset(corpus))) == 1
    document_actions.set_details(document=document, details={"language": "en"})
    assert warning not in client.get("/c/default/documents/").text


def test_a_stretch_that_ocr_could_not_read_is_outlined_and_counted(
    corpus, tesseract, administrator, client_of
):
    document = one(corpus, "r_1965.pdf", partly_faded_scan())
    client, address = client_of(administrator), document.get_absolute_url()
    assert f'href="{address}pages/1/">1</a>' in client.get(address).text
    assert client.get(f"{address}pages/1/").text.count('<mark class="illegible"') == 1
    assert "1 page partly unread" in client.get("/c/default/documents/").text
    assert "1 partly unread page" in client.get("/c/default/coverage/").text
    assert any("Partly unread by OCR" in line for line in release_warnings(Dataset(corpus)))
