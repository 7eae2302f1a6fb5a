// The heading and the banner above the board: whose move it is, or who won.

import { joinWords } from "../common/text.js";
import { art } from "../ui/art.js";
import { h } from "../ui/dom.js";
import { pageHeading } from "../ui/layout.js";
import { describeResult, VOIDED } from "./narration.js";

const WHY_OUT = {
  resigned: "You resigned.",
  timeouts: "You ran out of time three times in a row.",
};

/** What a player must know about their own seat, as `[title, detail]`, if anything. */
function ownState({ table, controls, leftBecause }) {
  if (!controls) return null;
  if (table.left.includes(table.you)) return ["You are out", WHY_OUT[leftBecause[table.you]]];
  return !table.result && controls.holdUp && [controls.holdUp];
}

function headline(scene) {
  const { table, names, controls, game, latest, isVoided } = scene;
  const { result, awaiting, you } = table;
  const own = ownState(scene);
  if (result) {
    const outcome = describeResult(game.name, result, names);
    if (isVoided) return [VOIDED, `At the table, ${outcome}.`];
    if (controls && result.winners.includes(you)) return ["You win!", `${outcome}.`];
    return own ? [own[0], `${own[1] ?? ""} ${outcome}.`] : [outcome];
  }
  if (own) return own;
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
  const isOut = controls && table.left.includes(table.you);
  const isWarned = controls && !isOut && !table.result && scene.timeouts[table.you] === 2;
  const classes = {
    yours: controls && !controls.holdUp && table.awaiting.includes(table.you),
    over: table.result,
    out: isOut || scene.isVoided,
  };
  return h(
    "div.banner",
    { class: classes, "data-seq": table.seq, "data-step": table.step },
    table.result?.winners.length > 0 && !classes.out && art("rosette"),
    h(
      "p",
      { role: scene.isLive ? "status" : null },
      h("strong", null, title),
      detail && h("span", null, detail),
    ),
    extras,
    isWarned &&
      h("p.warning", { role: "alert" }, "Two timeouts in a row. One more and you are out!"),
  );
}

export function tableHeading({ game, table }, mode, ...tools) {
  const line = [mode, table.turn > 0 && game.progress(table.turn)].filter(Boolean).join(" · ");
  return pageHeading(game.title, line, ...tools);
}
