import json

import pytest
from django.core.management import CommandError, call_command

from tests.review.evaluation.conftest import HARBOUR, PROPOSAL, WEATHER


@pytest.fixture
def command(db, tmp_path):
    def run(*arguments, data):
        source, target = tmp_path / "input", tmp_path / "output"
        source.write_bytes(data)
        call_command(*(str(source) if a == "FILE" else a for a in arguments), output=target)
        return target.read_text("utf-8")

    return run


def lines(*texts, year=1965):
    return "".join(
        json.dumps({"id": f"p{n}", "year": year, "text": text}, ensure_ascii=False) + "\n"
        for n, text in enumerate(texts)
    )


KNOWN = b"act_name,year\nHarbour Duty Act of 1964,1964\nSalt Tax Act of 1965,1965\n"


def test_evaluate_prints_recall_the_missed_and_the_disagreements(run, command):
    text = command("evaluate", "--known", "FILE", data=KNOWN)
    assert "50% (1/2; 9.5% to 90.5%) below target" in text
    assert "Set aside (proposal): Salt Tax Act of 1965 (1965)" in text
    assert f'Extractor: offered. Classifier: no act.\n        "{WEATHER}"' in text
    assert HARBOUR not in text


def test_evaluate_gives_two_runs_as_json(run, command):
    arguments = "--known", "FILE", "--format", "json", "--run", str(run.pk), "--run", "all"
    one, other = json.loads(command("evaluate", *arguments, data=KNOWN))["runs"]
    assert (one["run"], other["run"]) == (str(run.pk), "all")
    assert (one["recall"]["value"], one["recall"]["target"], one["precision"]) == (0.5, 0.9, None)
    assert [act["outcome"] for act in one["known"]] == ["found", "missed"]


def test_evaluate_names_the_runs_when_given_another(run, command):
    with pytest.raises(CommandError, match=f"Choose from: all, builtin, {run.pk}"):
        command("evaluate", "--run", "claude", data=b"")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_classify_answers_each_line_in_order_with_no_corpus(command, encoding):
    data = (lines(HARBOUR, f"{WEATHER}\u2028", PROPOSAL, "") + "\r\n").encode(encoding)
    answers = [json.loads(line) for line in command("classify", "FILE", data=data).splitlines()]
    assert list(answers[0]) == ["id", "contains_act", "act_name", "confidence", "reasoning"]
    assert [(a["id"], a["contains_act"], a["act_name"]) for a in answers] == [
        ("p0", True, "Harbour Duty Act of 1964"),
        ("p1", False, None),
        ("p2", False, None),
        ("p3", False, None),
    ]


def test_classify_judges_by_the_year_of_the_passage(command):
    answer = json.loads(command("classify", "FILE", data=lines(HARBOUR, year="1990").encode()))
    assert not answer["contains_act"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("id,year,text", "write one JSON object a line"),
        ("[" * 5000, "write one JSON object a line"),
        ('{"id": 2, "text": "x"}', "it has no year"),
        ('{"id": 2, "year": 65, "text": "x"}', "the year '65' is not a year"),
        ('{"id": 2, "year": 1965, "text": 7}', "the text must be in quotation marks"),
        (lines("x" * 50_001), "the text is over 50,000 characters"),
    ],
    ids=range(6),
)
def test_classify_names_the_faulty_line(command, line, cause):
    with pytest.raises(CommandError, match=f"line 2: {cause}"):
        command("classify", "FILE", data=(lines(HARBOUR) + line).encode())


def test_classify_with_claude_pays_for_a_passage_once(installation, standin):
    installation.env |= standin.env
    standin.respond = lambda asked: {
        "reasoning": "By the stand-in.",
        "contains_act": "Harbour" in asked.text,
        "act_name": "Harbour Duty Act",
        "confidence": 0.9,
    }
    (installation.home / "in.jsonl").write_text(lines(HARBOUR, WEATHER))
    first = installation.run("classify", "in.jsonl", "--extractor", "claude")
    calls = len(standin.asked)
    again = installation.run("classify", "in.jsonl", "--extractor", "claude")

    assert [json.loads(line)["contains_act"] for line in first.stdout.splitlines()] == [True, False]
    assert (again.stdout, len(standin.asked)) == (first.stdout, calls)
