"""Mistakes in defining a game are refused when it is built or registered."""

from dataclasses import replace
from typing import Literal, TypedDict

import pytest

from domain.games.interface import Game
from domain.games.piou_piou import PIOU_PIOU
from domain.games.registry import register
from domain.log.events import Started


class Resign(TypedDict):
    type: Literal["resign"]


def test_a_game_with_facts_must_say_how_to_redact_them():
    with pytest.raises(TypeError, match="redact"):
        replace(PIOU_PIOU, redact=Game.redact)


@pytest.mark.parametrize(
    ("shape", "name"), [({"fact": Started}, "started"), ({"move": Resign}, "resign")]
)
def test_a_game_may_not_use_a_type_that_is_the_tables(shape, name):
    with pytest.raises(TypeError, match=f"'{name}' is the table's"):
        replace(PIOU_PIOU, shapes=replace(PIOU_PIOU.shapes, **shape))


def test_a_released_version_cannot_be_replaced_by_registering_it_again():
    with pytest.raises(ValueError, match="version 1 of piou-piou is already registered"):
        register(replace(PIOU_PIOU, title="Other rules"))
