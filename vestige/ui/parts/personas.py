"""Choosing a persona."""

from collections.abc import Callable

from kivy.uix.widget import Widget

from vestige.core.entries import Persona
from vestige.ui.widgets.controls import Action, Option
from vestige.ui.widgets.layout import Column
from vestige.wording import say


def persona_name(persona: Persona) -> str:
    """Return the name under which the app shows a persona."""
    return say(f"app.personas.{persona}.name")


def persona_options(chosen: Persona, choosing: Callable[[Persona], Action]) -> Widget:
    """Return the personas as a list of options, with `chosen` selected."""
    return Column(
        *(
            Option(persona_name(p), say(f"app.personas.{p}.about"), choosing(p), p is chosen)
            for p in Persona
        )
    )
