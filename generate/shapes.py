"""The modules of `roost.client.shapes`, from the OpenAPI document.

The client has one type for all games where the document has one for each, and its names were
released before the document's. So a general generator, which keeps both, would break programs.
"""

import json
import re
import textwrap
from typing import NamedTuple

from service.api.openapi import document
from service.api.openapi.references import Schema, name_in


class _Shape(NamedTuple):
    """`components` is a pattern for the document's types that it covers; by default, its name."""

    name: str
    components: str = ""
    base: str = ""


_MODULES = {
    "analysis": ["SeatAnalysis", "Chances", "AnalysedDecision", "AnalysedDraw", "Analysis"],
    "audits": ["PublicKey", "Problem", "SeatVerdict", "Remark", "Report", "Dispute"],
    "feed": ["FeedEntry", "FeedPage"],
    "games": ["Rules", "Seat", "Result", "GameSummary", "Event", "Snapshot", "Hint"],
    "history": ["GameRecord", "LadderRecord", "Profile", "DisputeSummary"],
    "ladders": [
        *("Standing", "Verdict", "HeadToHead", "LadderSummary", "Ladder", "Ruling"),
        *("ClassList", "Submission", "Submissions", "RunnerNews"),
    ],
    "players": ["Player", "Token", "NewToken"],
}
_UNLIKE_THE_DOCUMENT = [
    _Shape("Seat", "SeatView"),
    _Shape("GameSummary", "Summary"),
    _Shape("Event", ".*Event"),
    _Shape("Snapshot", ".*(Snapshot|JoinAnswer|CommandAnswer)", "GameSummary"),
    _Shape("LadderRecord", "LadderRecordOfPlayer", "GameRecord"),
    _Shape("Profile", "PublicProfile"),
    _Shape("Ladder", "LadderDetail", "LadderSummary"),
    _Shape("Submission", "Submission(WithErrors)?"),
    _Shape("Submissions", "SubmissionList"),
    _Shape("Player", "Me"),
    _Shape("Token", "TokenSummary"),
    _Shape("NewToken", "IssuedToken", "Token"),
]
_ALSO_OFFERED = {
    "games": ("roost.evidence.protocol.signatures", "Receipt"),
    "history": ("roost.client.shapes.filters", "Filters"),
}

_ABSENT_IN_1_0 = {"Snapshot.rules", "Snapshot.default_move", "Snapshot.seat_key"}
_RELEASED_TYPES = {"Ladder.uncounted": "list[dict[str, str]]"}
_OPEN_ENDED = {"game", "reason", "signer", "bots", "algorithm", "Event.type", "Remark.kind"}
"""Fields whose values a later release may add to. They are `str`, and not a `Literal`."""

_SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
_ANY_OBJECT = "dict[str, Any]"

_SHAPES = {name: _Shape(name) for names in _MODULES.values() for name in names}
_SHAPES |= {shape.name: shape for shape in _UNLIKE_THE_DOCUMENT}


def modules() -> dict[str, str]:
    """Return each module's text, by its file's name."""
    return {f"{module}.py": _module(module) for module in _MODULES}


def _module(module: str) -> str:
    classes = "\n\n\n".join(_class(_SHAPES[name]) for name in _MODULES[module])
    used = set(re.findall(r"\w+", classes))
    imports = [
        f"from roost.client.shapes.{other} import {', '.join(sorted(used & {*names}))}\n"
        for other, names in _MODULES.items()
        if other != module and used & {*names}
    ]
    if module in _ALSO_OFFERED:
        imports.append("from {0} import {1} as {1}\n".format(*_ALSO_OFFERED[module]))
    typing = ", ".join(sorted(used & {"Any", "Literal", "NotRequired", "TypedDict"}))
    about = (
        f'"""Types of answers: {module}. `./run generate` writes this file; do not edit it."""\n'
    )
    head = filter(None, [about, f"from typing import {typing}\n", "".join(sorted(imports))])
    return "\n".join([*head, "", classes]) + "\n"


def _class(shape: _Shape) -> str:
    inherited = _fields(_SHAPES[shape.base]) if shape.base else {}
    lines = [f"{name}: {kind}" for name, kind in _fields(shape).items() if name not in inherited]
    body = textwrap.indent("\n".join(lines), "    ")
    return f"class {shape.name}({shape.base or 'TypedDict'}):\n{body}"


def _fields(shape: _Shape) -> dict[str, str]:
    """Merge the components of a shape. A field is required only if they all require it."""
    schemas = [
        schema
        for name, schema in document()["components"]["schemas"].items()
        if _covers(shape, name) and "properties" in schema
    ]
    if not schemas:
        raise LookupError(f"the OpenAPI document has no type for {shape.name}")
    fields = {}
    for name in dict.fromkeys(name for schema in schemas for name in schema["properties"]):
        path = f"{shape.name}.{name}"
        found = [it["properties"][name] for it in schemas if name in it["properties"]]
        is_open = bool({name, path} & _OPEN_ENDED)
        kind = _RELEASED_TYPES.get(path) or _annotation({"anyOf": found}, is_open)
        is_required = all(name in it["required"] for it in schemas) and path not in _ABSENT_IN_1_0
        fields[name] = kind if is_required else f"NotRequired[{kind}]"
    return fields


def _covers(shape: _Shape, component: str) -> bool:
    return bool(re.fullmatch(shape.components or shape.name, component))


def _annotation(schema: Schema, is_open: bool) -> str:
    return " | ".join(sorted(_choices(schema, is_open), key=lambda it: (it == "None", it)))


def _choices(schema: Schema, is_open: bool) -> set[str]:
    """Return the types that a value may have. A component with no shape is a plain dict."""
    if "$ref" in schema:
        shapes = [*_SHAPES.values(), _Shape("Receipt")]
        return {next((it.name for it in shapes if _covers(it, name_in(schema))), _ANY_OBJECT)}
    if members := schema.get("oneOf") or schema.get("anyOf"):
        return {choice for member in members for choice in _choices(member, is_open)}
    if "enum" in schema and not is_open:
        return {f"Literal[{', '.join(map(json.dumps, schema['enum']))}]"}
    choices = set()
    for kind in [schema["type"]] if isinstance(schema["type"], str) else schema["type"]:
        if kind == "array":
            choices.add(f"list[{_annotation(schema['items'], is_open)}]")
        elif kind == "object":
            values = schema.get("additionalProperties")
            choices.add(f"dict[str, {_annotation(values, is_open)}]" if values else _ANY_OBJECT)
        else:
            choices.add(_SCALARS[kind])
    return choices
