"""A Python bot that asks a language model, at an OpenAI-compatible address that you give.

    export ROOST_LLM_URL=...    # the address, up to /chat/completions; it often ends in /v1
    export ROOST_LLM_MODEL=...  # the model's name there
    export ROOST_LLM_KEY=...    # if the address needs one
    roost arena piou-piou my_bot:play random --games 2

Each move with a choice costs one request, or two. If both fail, Roost counts a fault and plays the
default move.
"""

import os
import time

import httpx

from roost import llm

URL, MODEL, KEY = (os.getenv(f"ROOST_LLM_{name}", "").strip() for name in ("URL", "MODEL", "KEY"))
if not URL.startswith(("http://", "https://")) or not MODEL:
    raise SystemExit("set ROOST_LLM_URL to an http(s) address, and ROOST_LLM_MODEL to a model")
if not (KEY.isascii() and KEY.isprintable()):
    raise SystemExit("ROOST_LLM_KEY is not one line of ASCII; copy it again")

HTTP = httpx.Client(base_url=URL, headers={"Authorization": f"Bearer {KEY}"} if KEY else {})


def play(position):
    snapshot = position.snapshot
    if len(snapshot["legal"]) == 1:
        return snapshot["legal"][0]
    give_up = time.monotonic() + 0.9 * (snapshot["options"]["move_seconds"] or 3600)
    messages = [{"role": "user", "content": llm.describe(snapshot, position.events)}]
    for _ in range(2):
        try:
            reply = ask(messages, seconds=max(0.01, give_up - time.monotonic()))
            return llm.read_move(snapshot, reply)
        except llm.BadReply as error:
            problem = error.problem
            messages.append({"role": "assistant", "content": reply})
            messages.append({"role": "user", "content": str(error)})
        except httpx.HTTPError as error:
            problem = f"{type(error).__name__}: {error}"
    raise RuntimeError(f"the model gave no move in two tries. {problem}")


def ask(messages, seconds):
    """Return the model's reply. Add settings such as `temperature` to the body."""
    body = {"model": MODEL, "messages": messages}
    response = HTTP.post("chat/completions", json=body, timeout=seconds)
    try:
        content = response.json()["choices"][0]["message"]["content"] or ""
        return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)
    except (ValueError, LookupError, TypeError, AttributeError):
        # An error may repeat the key, and one that refuses the key often repeats a part of it.
        text = "(check ROOST_LLM_KEY)" if response.status_code in (401, 403) else response.text
        text = text.replace(KEY, "[key]") if KEY else text
        raise httpx.HTTPError(f"the address answered {response.status_code} {text[:300]}") from None
