"""The proposer that asks Claude. Each cycle is one request, which is shown no earlier reply."""

from extraction.extractors.claude.requests import as_data
from extraction.llm import prompts
from extraction.llm.client import open_model
from extraction.llm.errors import CutOff, Malformed
from extraction.llm.request import Request
from extraction.llm.validation import answer
from extraction.models.replies import Budget
from extraction.profiles.fields import FIELDS
from extraction.profiles.improve.loop import BadReply
from extraction.profiles.improve.proposer import SECONDS, Brief, ProposedRules, Proposer
from extraction.profiles.improve.regression_check import MOST_PATCHES


def claude_proposer(budget: Budget | None) -> Proposer:
    def propose(brief: Brief) -> ProposedRules:
        model = open_model("improve", budget=budget, seconds=SECONDS)
        try:
            return answer(model, request_on(str(brief)), sample=brief.cycle, tries=1)
        except (Malformed, CutOff) as error:
            raise BadReply(str(error)) from error

    return Proposer(_prompt, propose)


def request_on(material: str) -> Request[ProposedRules]:
    fields = "\n".join(f"- `{name}`: {field.form}" for name, field in FIELDS.items())
    return Request(
        system=prompts.fill("improve", fields=fields, most=MOST_PATCHES),
        document=f"<document>\n{as_data(material)}\n</document>",
        question="Propose patches to these rules.",
        shape=ProposedRules,
    )


def _prompt(brief: Brief) -> str:
    request = request_on(str(brief))
    return "\n\n".join((request.instructions, request.document, request.question))
