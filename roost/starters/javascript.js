// A JavaScript bot for both games. It needs only Node.js.
//
// Saved as my_bot.js, it runs with:
//
//     roost arena piou-piou "exec:node my_bot.js" heuristic
//
// To be told how each game ended, set `play.onGameEnd` to a function that takes the final position.

function play({ snapshot, seed }) {
  // `seed` is a random number for this turn. Unlike Math.random(), it repeats with --seed.
  const pick = (moves) => moves[seed % moves.length];
  for (const kind of ["defend", "hatch", "lay", "steal", "take", "eat"]) {
    const liked = snapshot.legal.filter((move) => move.type === kind);
    if (liked.length > 0) return pick(liked);
  }
  return pick(snapshot.legal);
}

// Read a line for each turn, and answer with a line. Print anything else with console.error.
async function main() {
  const { createInterface } = await import("node:readline");
  if (play.onGameEnd) console.log(JSON.stringify({ on_game_end: true }));
  const games = new Map(); // the events so far, by game id
  for await (const line of createInterface({ input: process.stdin })) {
    const { snapshot, events, seed, finished } = JSON.parse(line);
    for (const game of finished) games.delete(game);
    games.set(snapshot.id, [...(games.get(snapshot.id) ?? []), ...events]);
    const position = { snapshot, events: games.get(snapshot.id), seed };
    if (snapshot.result) await play.onGameEnd(position);
    console.log(JSON.stringify(snapshot.result ? {} : play(position)));
  }
}

main();
