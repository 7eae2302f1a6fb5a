"""Environments over Roost's rules: `from roost.env import piou_piou_v0, cluk_cluk_v0`.

A version's observations, actions and rewards never change. docs/reference/env.md describes them.
"""

from roost.bots.name_clashes import describe_name_clash

if _clash := describe_name_clash("domain"):
    raise ImportError(f"roost.env cannot load: {_clash}")

try:
    import gymnasium
    import pettingzoo  # type: ignore[import-untyped]
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"roost.env needs {error.name}, which comes with Roost's `env` extra; "
        "in Roost's folder, run: pip install '.[env]'",
        name=error.name,
    ) from None

from roost.env import cluk_cluk_v0, piou_piou_v0
from roost.env.single_agent import METADATA

__all__ = ["cluk_cluk_v0", "piou_piou_v0"]

for _id, _module in ("roost/cluk_cluk-v0", cluk_cluk_v0), ("roost/piou_piou-v0", piou_piou_v0):
    pettingzoo.register("aec", _id, _module.env)
    _module.gym_env.metadata = METADATA  # `make` reads the render modes from the entry point
    # `make` then adds no wrapper, which would hide `action_masks`. The environment checks the order
    # of calls itself.
    gymnasium.register(
        _id, f"{_module.__name__}:gym_env", order_enforce=False, disable_env_checker=True
    )
