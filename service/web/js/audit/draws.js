// Counts the draws of entropy that a player gave the server: rule 11 of docs/spec/evidence.md.

/** Return `{sentOnce, cautions}`. `sentOnce` names the players who made one request to join. */
export function judgeDraws(events, acts, sent) {
  const found = { sentOnce: [], cautions: [] };
  if (!events.some(({ type }) => type === "started")) return found;
  const joins = acts.filter(({ kind }) => kind === "join");
  const seatings = acts.filter(({ kind }) => kind === "join" || kind === "leave");
  for (const join of new Map(seatings.map((act) => [act.name, act])).values()) {
    if (join.kind !== "join") continue;
    const draws = drawsOf(join, sent, events);
    const isOnlyJoin = joins.filter(({ name }) => name === join.name).length === 1;
    if (isOnlyJoin && draws.length === 1 && draws[0].command.entropy === join.command.entropy)
      found.sentOnce.push(join.name);
    found.cautions.push(...cautionsOn(join, draws.filter(({ seen }) => seen), joins));
  }
  return found;
}

/** A player's distinct requests to join, less those made once they had their seat. */
function drawsOf(join, sent, events) {
  const wasSeated = (seen) => seen?.seq >= join.seq && events[seen.seq - 1]?.hash === seen.hash;
  const requests = sent.filter(
    ({ name, command, seen }) => name === join.name && command.type === "join" && !wasSeated(seen),
  );
  return [...new Map(requests.map((each, place) => [each.signature ?? place, each])).values()];
}

function* cautionsOn({ name, command: { entropy } }, draws, joins) {
  const seqs = draws.filter(({ command }) => command.entropy === entropy).map(({ seen }) => seen.seq);
  const between = joins.find(
    (other) => other.name !== name && Math.min(...seqs) < other.seq && other.seq <= Math.max(...seqs),
  );
  if (between) {
    yield `this browser sent the same entropy of ${name} before and after ${between.name} joined, ` +
      "so the deal may have been picked";
  }
  const logged = joins.filter((join) => join.name === name).map(({ command }) => command.entropy);
  if (seqs.length && draws.some(({ command }) => !logged.includes(command.entropy))) {
    yield `this browser sent several draws of entropy for ${name}, and the log does not have ` +
      "them all, so the server may have chosen among the deals";
  }
}
