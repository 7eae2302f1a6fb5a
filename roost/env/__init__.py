"""Environments over Roost's rules: `from roost.env import piou_piou_v0, cluk_cluk_v0`.

A version's observations, actions and rewards never change. docs/env.md describes them.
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

__all__ = ["cluk_cluk_v0", "piou_piou_v0"]

pettingzoo.register("aec", "roost/cluk_cluk-v0", cluk_cluk_v0.env)
pettingzoo.register("aec", "roost/piou_piou-v0", piou_piou_v0.env)
gymnasium.register("roost/cluk_cluk-v0", "roost.env.cluk_cluk_v0:gym_env")
gymnasium.register("roost/piou_piou-v0", "roost.env.piou_piou_v0:gym_env")
