"""Queued jobs named their tasks by module path, which kept any module from moving."""

from django.apps.registry import Apps
from django.db import migrations

NAMES = {
    "extraction.importing.images.render_ahead": "render_ahead",
    "extraction.importing.sample.extract_sample": "extract_sample",
    "extraction.importing.tasks.read_document": "read_document",
    "extraction.importing.tasks.read_by_ocr": "read_by_ocr",
    "extraction.improving.cycles.next_cycle": "next_cycle",
    "extraction.improving.versions.clean_again": "clean_again",
    "extraction.running.tasks.plan_document": "plan_document",
    "extraction.running.tasks.read_chunk": "read_chunk",
    "extraction.running.tasks.ask_about_chunk": "ask_about_chunk",
    "extraction.running.tasks.tend_batches": "tend_batches",
    "review.checkpoint.drawing.draw_audit": "draw_audit",
    "review.checkpoint.filing.file_acts": "file_acts",
    "review.dataset.suggestions.suggest": "suggest",
    "review.evaluation.crosscheck.cross_check": "cross_check",
}


def rename_tasks(apps: Apps, schema_editor: object) -> None:
    jobs = apps.get_model("extraction", "Job").objects
    for path, name in NAMES.items():
        jobs.filter(task=path).update(task=name)


def restore_paths(apps: Apps, schema_editor: object) -> None:
    jobs = apps.get_model("extraction", "Job").objects
    for path, name in NAMES.items():
        jobs.filter(task=name).update(task=path)


class Migration(migrations.Migration):
    dependencies = [("extraction", "0006_faulty_mentions")]

    operations = [migrations.RunPython(rename_tasks, restore_paths)]
