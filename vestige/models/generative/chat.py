"""The turns that a model expects around its instructions and the user's words."""

import re
from contextlib import suppress

from jinja2 import TemplateError
from llama_cpp.llama_chat_format import Jinja2ChatFormatter
from msgspec import Struct

from vestige.models.generative.context import DecoderContext, Unloadable

_INSTRUCTIONS, _MATERIAL, _ANSWER = "INSTRUCTIONS-GO-HERE", "MATERIAL-GOES-HERE", "ANSWER-GOES-HERE"
_OPEN_THOUGHT = re.compile(r"<([\w|]*think)>\s*\Z")
_REFUSALS = TemplateError, TypeError, ValueError


class ChatMarkup(Struct, frozen=True):
    """A model's chat markup: `opening`, instructions, `between`, the user's text, `closing`."""

    opening: str
    between: str
    closing: str


# llama.cpp doesn't know this one, and the larger Gemmas' template adds a thought that E4B lacks.
GEMMA_4 = ChatMarkup("<bos><|turn>system\n", "<turn|>\n<|turn>user\n", "<turn|>\n<|turn>model\n")


def markup_of(context: DecoderContext) -> ChatMarkup:
    """Return the text that a loaded model expects around the instructions and the user's turn.

    Gemma 4's is built in. Any other is extracted from the model's own chat template, and
    `Unloadable` is raised if that can't be done.
    """
    if context.describe("general.architecture") == "gemma4":
        return GEMMA_4
    return from_template(
        context.describe("tokenizer.chat_template") or "", *context.vocabulary.edges
    )


def from_template(template: str, first: str, last: str) -> ChatMarkup:
    """Extract the chat markup from a Jinja chat template, or raise `Unloadable`.

    It is rendered once, around placeholders, so that no entry ever meets a template.
    """

    def render(*turns: tuple[str, str]) -> str:
        formatter = _DatelessFormatter(
            template, last, first, add_generation_prompt=turns[-1][0] == "user"
        )
        messages = [{"role": role, "content": content} for role, content in turns]
        return formatter(messages=messages, enable_thinking=False).prompt  # type: ignore[arg-type]

    system, user = ("system", _INSTRUCTIONS), ("user", _MATERIAL)
    without_a_system = ("user", f"{_INSTRUCTIONS}\n\n{_MATERIAL}")
    for turns in ([system, user], [without_a_system]):
        with suppress(*_REFUSALS):
            opening, rest = render(*turns).split(_INSTRUCTIONS)
            between, closing = rest.split(_MATERIAL)
            # A model that reasons starts with its thoughts. A finished turn shows the way past.
            with suppress(*_REFUSALS):
                answered, _ = render(*turns, ("assistant", _ANSWER)).split(_ANSWER)
                if (further := answered.partition(_MATERIAL)[2]).startswith(closing):
                    closing = further
            return ChatMarkup(opening, between, _OPEN_THOUGHT.sub(r"<\1>\n\n</\1>\n\n", closing))
    raise Unloadable


class _DatelessFormatter(Jinja2ChatFormatter):
    """A template renderer that leaves out today's date.

    Some templates tell the model the date, and no lens may know it.
    """

    @staticmethod
    def strftime_now(f: str) -> str:
        """Return nothing when a template asks for the date."""
        return ""
