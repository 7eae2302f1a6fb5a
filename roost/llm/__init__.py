"""Games as text for a language model, and its replies as moves.

See docs/reference/language-models.md.
"""

from roost.bots.name_clashes import describe_name_clash

if _clash := describe_name_clash("domain"):
    raise ImportError(f"roost.llm cannot load: {_clash}")

from roost.llm._positions import describe, quoted, rules
from roost.llm._replies import BadReply, read_move

__all__ = ["BadReply", "describe", "quoted", "read_move", "rules"]
