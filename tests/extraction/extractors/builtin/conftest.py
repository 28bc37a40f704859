import pytest

from extraction.extractors.base import DocumentInfo, Excerpt
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.parsing.cleaned_text import PageText, words_at
from extraction.set_aside import SetAside
from training.filing import filed


class Read:
    """What the extractor makes of some pages, if they are all of a corpus."""

    def __init__(self, *texts, year, month=2, title="Annual Report", first_page=1, **source):
        self.pages = tuple(PageText(n, text) for n, text in enumerate(texts, first_page))
        self.excerpt = Excerpt(DocumentInfo(title, year, month, **source), self.pages)
        found = BuiltinExtractor().extract(self.excerpt).mentions
        acts = filed([(title, self.excerpt.source, self.pages, mention) for mention in found])
        ruled = {at: m for act, own in acts for at, (*_, m) in zip(act.members, own, strict=True)}
        self.mentions = tuple(ruled[at] for at in range(len(found)))
        self.offered = [mention for mention in self.mentions if not mention.set_aside]
        self.doubtful = [m for m in self.mentions if m.set_aside is SetAside.DOUBTFUL]
        self.names = [mention.name for mention in self.offered]
        self.set_aside = {m.name: m.set_aside for m in self.mentions if m.set_aside}

    def quotes(self, name):
        passages = [p for mention in self.offered if mention.name == name for p in mention.passages]
        return [words_at(self.pages, passage.place) for passage in passages]


@pytest.fixture
def read():
    return Read
