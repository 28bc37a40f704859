"""Which work on a document is in force."""

from collections import defaultdict

from extraction.models import Corpus, RunDocument


class Succession:
    """Orders each extractor's work on a document, by the revision and then by its own edition."""

    def __init__(self, corpus: Corpus) -> None:
        parts = RunDocument.objects.filter(run__corpus=corpus).values_list(
            "pk", "document", "run__extractor", "revision", "run__edition", "state"
        )
        work: dict[tuple[int, str], dict[int, tuple[int, int]]] = defaultdict(dict)
        done = set()
        for pk, document, extractor, revision, edition, state in parts:
            work[document, extractor][pk] = revision, edition
            if state == RunDocument.State.DONE:
                done.add(pk)
        self.outdated: set[int] = set()
        """The ids of the `RunDocument` rows that the same extractor has since redone."""
        self.replaced: set[int] = set()
        """Those of them that were the last in force."""
        self.waiting: set[int] = set()
        """A newer edition's unfinished work. It replaces the older one's whole, or not at all."""
        for ranks in work.values():
            *earlier, latest = sorted({(0, 0), *(ranks[pk] for pk in ranks.keys() & done)})
            for pk, rank in ranks.items():
                if rank < latest:
                    self.outdated.add(pk)
                    if rank == earlier[-1]:
                        self.replaced.add(pk)
                elif rank > latest and rank[0] == latest[0]:
                    self.waiting.add(pk)

    @property
    def out_of_force(self) -> set[int]:
        return self.outdated | self.waiting
