"""Finds in the log what people have done with acts' shocks since those were imported."""

from collections import defaultdict

from extraction.models import Corpus
from review.models import Decision
from review.models.shocks import Shock


class LaterEdits:
    """Sets of act ids. What was done to an act also counts for the act that absorbed it."""

    def __init__(self, corpus: Corpus) -> None:
        log = corpus.decisions.in_effect().filter(kind__in=("import", "code", "merge"))
        moves, merges = set(), set()
        edits = log.exclude(kind="import").values_list("pk", "kind", "changes")
        for pk, kind, changes in edits.iterator():
            for change in changes:
                if change["model"] != Shock._meta.label_lower:
                    continue
                before, after = change["before"] or {}, change["after"] or {}
                if kind == "merge":
                    if after.get("imported"):
                        merges.add(pk)
                elif "act_id" in before and (after or before["imported"]):
                    moves.add(pk)
        self.imported: set[str] = set()
        since: dict[str, set[int]] = defaultdict(set)
        touching = Decision.acts.through.objects.filter(decision__in=log).order_by("decision")
        for pk, kind, *acts in touching.values_list(
            "decision", "decision__kind", "act", "act__merged_into"
        ):
            for act in filter(None, acts):
                if kind == "import":
                    self.imported.add(act)
                    since.pop(act, None)
                else:
                    since[act].add(pk)
        self.moved_or_removed = {act for act, later in since.items() if later & moves}
        self.merged = {act for act, later in since.items() if later & merges}
