// Plays and verifies both games with the types that openapi-typescript generates.

import createClient from "openapi-fetch";
import type { components, paths } from "./roost.js";

type Schemas = components["schemas"];
declare const process: { argv: string[] };

const api = createClient<paths>({ baseUrl: process.argv[2] });

function ok<Answer>({ data, error }: { data?: Answer; error?: Schemas["ErrorReport"] }): Answer {
  if (data === undefined) throw new Error(`the request failed: ${JSON.stringify(error)}`);
  return data;
}

/** Play against the house to the end, alone or in batches. Return the game's id. */
async function play(body: Schemas["NewGame"]): Promise<string> {
  const path = { id: ok(await api.POST("/v1/games", { body })).id };
  let game: Schemas["GameSnapshot"] = ok(
    await api.POST("/v1/games/{id}/join", { params: { path }, body: { entropy: "hens" } }),
  );
  while (!game.result) {
    if (game.legal.length) {
      const move: Schemas["Command"] = game.legal[game.seq % game.legal.length];
      const body: Schemas["Command"] = { ...move, step: game.step };
      if (game.step % 2) {
        game = ok(await api.POST("/v1/games/{id}/commands", { params: { path }, body }));
      } else {
        const batch: Schemas["Batch"] = { commands: [{ game: path.id, command: body }] };
        const [result] = ok(await api.POST("/v1/commands", { body: batch })).results;
        game = ok({ data: result.answer, error: result.problem });
      }
    } else {
      const query: { after: number; wait: number } = { after: game.seq, wait: 30 };
      game = ok(await api.GET("/v1/games/{id}", { params: { path, query } }));
    }
  }
  return path.id;
}

/** Check which `decks` the game's stream shuffles, and send its replay back to be audited. */
async function verify(id: string, decks: string): Promise<void> {
  const params = { path: { id } };
  const stream = ok(await api.GET("/v1/games/{id}/stream", { params, parseAs: "text" }));
  const shuffled = new Set<string>();
  for (const [, data] of stream.matchAll(/^data: (.*)$/gm)) {
    const event: Schemas["GameMessage"]["data"] = JSON.parse(data);
    if (event.type === "shuffled") shuffled.add("deck" in event.data ? event.data.deck : "draw");
  }
  if ([...shuffled].join() !== decks) throw new Error(`it shuffled ${[...shuffled]}`);

  const body = ok(await api.GET("/v1/games/{id}/replay", { params }));
  const report = ok(await api.POST("/v1/replays/verify", { body }));
  if (!report.valid || report.signer !== "trusted") throw new Error(JSON.stringify(report));
  console.log(`TypeScript played and verified ${report.game}: ${report.events} events`);
}

const { token } = ok(await api.POST("/v1/players", { body: { name: "typescript" } }));
api.use({ onRequest: ({ request }) => request.headers.set("Authorization", `Bearer ${token}`) });
const seats: Schemas["SeatWanted"][] = [{}, { bot: "heuristic" }];

const piou = await play({ game: "piou-piou", seats, options: { bot_delay_ms: 0, max_turns: 60 } });
await verify(piou, "draw");

const options = { bot_delay_ms: 0, scramble: "ordered" } as const;
await verify(await play({ game: "cluk-cluk", seats, options }), "feed,action,event");
