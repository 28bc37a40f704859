"""The tables of what documents say and what extractors found."""

from extraction.models import profiles, replies
from extraction.models.corpora import Corpus, Invitation, Membership, Role
from extraction.models.documents import Document, Page, Passage, Reading
from extraction.models.jobs import Job
from extraction.models.mentions import ExtractedAct, ExtractedPassage, Likeness
from extraction.models.runs import Chunk, Run, RunDocument, Span

__all__ = [
    "Chunk",
    "Corpus",
    "Document",
    "ExtractedAct",
    "ExtractedPassage",
    "Invitation",
    "Job",
    "Likeness",
    "Membership",
    "Page",
    "Passage",
    "Reading",
    "Role",
    "Run",
    "RunDocument",
    "Span",
    "profiles",
    "replies",
]
