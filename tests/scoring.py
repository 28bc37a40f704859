"""Scores passages and classifications with the scorer and the keys in the shared folder."""

import json
import runpy
from collections.abc import Callable
from dataclasses import dataclass, replace

UNSCORED = {"mention", "unclear"}


@dataclass(frozen=True)
class Keys:
    scorer: Callable
    acts: list
    passages: list

    @classmethod
    def read(cls, shared):
        lines = (shared / "keys" / "erp_passages.jsonl").read_text("utf-8").splitlines()
        return cls(
            runpy.run_path(str(shared / "score.py"))["score"],
            json.loads((shared / "keys" / "erp_acts.json").read_text("utf-8")),
            [json.loads(line) for line in lines],
        )

    def within(self, decades):
        """Acts by the year of signing, and passages by the year of their report."""
        return replace(
            self,
            acts=[act for act in self.acts if int(act["signed"][:3]) * 10 in decades],
            passages=[item for item in self.passages if item["year"] // 10 * 10 in decades],
        )

    def score(self, rows, answers):
        """`rows` are exported passages, and `answers` the classifier's by passage id."""
        pairs = [
            (answers[item["id"]], item["label"] == "enacted")
            for item in self.passages
            if item["label"] not in UNSCORED
        ]
        right = sum(said and true for said, true in pairs)
        f1 = 2 * right / sum(said + true for said, true in pairs)
        return self.scorer(rows, self.acts, self.passages) | {"classify_f1": round(f1, 3)}
