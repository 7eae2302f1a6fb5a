"""Why a move of Cluk Cluk is worth making, in one sentence for a child.

A sentence describes the table just after the move. Other seats may still change it.
"""

from collections.abc import Mapping
from typing import Any

from domain.games.cluk_cluk.moves import Eat, Move, Shove, Take
from domain.games.cluk_cluk.scoring import laying
from domain.games.cluk_cluk.state import ROUNDS, WEIGHTS
from domain.games.cluk_cluk.view import View

_Sizes = tuple[int, ...]


def explain_hint(snapshot: Mapping[str, Any], move: Move) -> str:
    """Say what a legal move does for the seat whose snapshot this is."""
    view, seat = snapshot["view"], snapshot["you"]
    match move["type"]:
        case "pass" if len(snapshot["legal"]) == 1:
            return "You have nothing that you can play now, so pass."
        case "pass":
            return _explain_pass(view, seat)
        case "hide" if view["event"] == "farmer":
            return "The farmer is coming, and he cannot find you if you hide."
        case "hide":
            return "No farmer comes today, so hiding only uses up this card."
        case "hoard" if snapshot["turn"] == ROUNDS:
            return "This is the last round, so hoarding only uses up this card."
        case "hoard" if snapshot["turn"] == ROUNDS - 1:
            return "Your next feed is put away, so you start the last round small."
        case "hoard":
            return "You save your next feed, to eat when you want to be big."
        case "take" | "eat" | "shove" if not WEIGHTS[move["card"]]:
            return "That feed weighs nothing, so no chicken changes size."
        case "take" | "eat":
            return _explain_growing(view, seat, _sizes_after(view, seat, move))
        case "shove":
            return _explain_shove(view, seat, move)


def _explain_pass(view: View, seat: int) -> str:
    sizes = tuple(view["sizes"])
    if view["event"] != "farmer":
        if sizes[seat] == max(sizes):
            return "No chicken is bigger than yours, so wait and keep your cards."
        return "No farmer comes today, so wait and keep your cards."
    if view["hiding"][seat]:
        return "You are hidden from the farmer, so you can wait."
    if not _is_hunted(view, sizes, seat):
        return "The farmer is after a bigger chicken, so you can wait."
    if not view["eggs"][seat]:
        return "You have no eggs for the farmer to take, so you can wait."
    return "The farmer may catch you, but waiting keeps your cards."


def _explain_growing(view: View, seat: int, sizes: _Sizes) -> str:
    if view["event"] != "farmer":
        if sizes[seat] < max(sizes):
            return "You grow closer to the biggest chicken, which lays the most eggs."
        if sizes.count(sizes[seat]) > 1:
            return "You grow as big as the biggest, and the biggest lay the most eggs."
        return "You grow, and as the biggest chicken you lay the most eggs."
    if view["hiding"][seat]:
        return "You grow, and the farmer cannot find you while you hide."
    if not _is_hunted(view, sizes, seat):
        return "You grow, but the farmer is after a bigger chicken."
    if not view["eggs"][seat]:
        return "You grow, and you have no eggs for the farmer to take."
    return "You grow, and big chickens lay more, but the farmer may catch you."


def _explain_shove(view: View, seat: int, move: Shove) -> str:
    source, sizes = move["source"], _sizes_after(view, seat, move)
    if view["event"] == "farmer":
        if source == seat and _is_hunted(view, sizes, seat):
            return "You get smaller, but the farmer may still catch you."
        if source == seat:
            return "You get smaller, and the farmer is after a bigger chicken."
        if _is_hunted(view, sizes, move["target"]):
            return "You make another chicken bigger, and the farmer is after it."
    before, after = laying(tuple(view["sizes"])), laying(sizes)
    if source == seat and after[seat] >= before[seat]:
        return "You get smaller, but you still lay as many eggs."
    if source == seat:
        return "You get smaller and lay fewer eggs, and another chicken grows."
    if after[seat] > before[seat]:
        return "You make another chicken smaller, so you lay more eggs."
    if after[source] < before[source]:
        return "You make another chicken smaller, so it lays fewer eggs."
    return "One chicken gets smaller and another grows, but your size stays."


def _sizes_after(view: View, seat: int, move: Take | Eat | Shove) -> _Sizes:
    sizes, weight = [*view["sizes"]], WEIGHTS[move["card"]]
    sizes[move["target"] if move["type"] == "shove" else seat] += weight
    if move["type"] != "eat":
        sizes[move["source"]] -= weight
    return tuple(sizes)


def _is_hunted(view: View, sizes: _Sizes, seat: int) -> bool:
    """Say whether the farmer would pick this seat: it is the biggest of those that do not hide."""
    found = [size for size, hides in zip(sizes, view["hiding"], strict=True) if not hides]
    return not view["hiding"][seat] and sizes[seat] == max(found)
