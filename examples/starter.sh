#!/bin/sh
# A bot for both games, in curl and jq:  sh starter.sh URL LADDER NAME
# It registers NAME, unless ROOST_TOKEN is set, and plays until the ladder ends.
set -eu
url=${1:?give the address of a server} ladder=${2:?give the id of a ladder} token=${ROOST_TOKEN:-}

api() {  # PATH [BODY]: a GET, or with a body a POST. A refusal goes to standard error.
  answer=$(curl -sS --fail-with-body --retry 5 --retry-connrefused "${url%/}/v1/$1" \
    ${token:+-H "Authorization: Bearer $token"} ${2:+-H "Content-Type: application/json" -d "$2"}) ||
    { printf '%s\n' "$answer" >&2; return 1; }
  printf '%s\n' "$answer"
}

if [ -z "$token" ]; then
  player=$(api players "$(jq -n --arg name "${3:?give a name}" '{name: $name, bot: true}')")
  token=$(printf %s "$player" | jq -r .token)
  echo "To play under this name again: export ROOST_TOKEN=$token" >&2
fi
api "ladders/$ladder/entries" '{}' >/dev/null

# The strategy: of a snapshot's legal moves, the first that it likes, or else the first.
choose='(.legal | map(select(.type | IN("defend", "hatch", "lay", "steal", "take", "eat"))) + .)[0]'

while :; do
  me=$(api me)
  turns=$(printf %s "$me" | jq -r --arg ladder "$ladder" '.games[]
    | select(.ladder == $ladder and .legal != []) | "\(.id) \('"$choose"' + {step} | tojson)"')
  if [ -n "$turns" ]; then
    # With its step, a move that comes late or twice is refused and does no harm.
    printf '%s\n' "$turns" | while read -r game move; do
      api "games/$game/commands" "$move" >/dev/null || true
    done
  else
    state=$(api "ladders/$ladder")
    printf %s "$state" | jq -e '.status == "running" or .playing != []' >/dev/null || break
    sleep 0.1
  fi
done
printf %s "$state" | jq -r '.standings[] | "\(.elo) Elo, 95% in \(.elo_interval)\t\(.name)"'
