// The heading and the banner above the board: whose move it is, or who won.

import { art } from "../ui/art.js";
import { h } from "../ui/dom.js";
import { pageHeading } from "../ui/layout.js";
import { joinWords } from "../ui/text.js";
import { describeResult } from "./narration.js";

function headline({ table, names, controls, game, latest }) {
  const { result, awaiting, you } = table;
  if (result) {
    const outcome = describeResult(game.name, result, names);
    const hasWon = controls && result.winners.includes(you);
    return hasWon ? ["You win!", `${outcome}.`] : [outcome];
  }
  if (table.status === "waiting") return ["Waiting for players"];
  const prompt = game.narration.prompt?.(table, names);
  if (controls && awaiting.includes(you)) return ["Your move!", prompt];
  if (!awaiting.length) return [latest ?? "The table plays on"];
  if (awaiting.length > 2)
    return [game.narration.MANY_AWAITED ?? `${awaiting.length} players to move`];
  return [`${joinWords(awaiting.map((seat) => names[seat]))} to move`, prompt];
}

export function banner(scene, ...extras) {
  const { table, controls } = scene;
  const [title, detail] = headline(scene);
  const classes = { yours: controls && table.awaiting.includes(table.you), over: table.result };
  return h(
    "div.banner",
    { class: classes, "data-seq": table.seq, "data-step": table.step },
    table.result?.winners.length > 0 && art("rosette"),
    h(
      "p",
      { role: scene.isLive ? "status" : null },
      h("strong", null, title),
      detail && h("span", null, detail),
    ),
    extras,
  );
}

export function tableHeading({ game, table }, mode, ...tools) {
  const line = [mode, table.turn > 0 && game.progress(table.turn)].filter(Boolean).join(" · ");
  return pageHeading(game.title, line, ...tools);
}
