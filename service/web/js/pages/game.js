// A live table, for players and spectators alike.

import { gamePath, join, myGames } from "../api/games.js";
import { call, get, poll, post } from "../api/http.js";
import { me } from "../api/memory.js";
import { needPlayer } from "../lobby/account.js";
import { sceneOf } from "../table/chronicle.js";
import { startClock } from "../table/clock.js";
import { LiveGame } from "../table/live.js";
import { showRules } from "../table/rulebook.js";
import { cluck, muteButton } from "../table/sound.js";
import { banner, board, commentary, heading } from "../table/stage.js";
import { button, iconButton, linkButton, section } from "../ui/controls.js";
import { confirmed, linkBox, share } from "../ui/dialogs.js";
import { h, patch } from "../ui/dom.js";
import { entitle, gameLink, go, replayLink } from "../ui/links.js";

const REMATCH_POLL_MS = 2000;

export async function gamePage(root, { id, query, signal }) {
  const first = await get(gamePath(id), { invite: query.get("invite") });
  const invite = first.invite ?? query.get("invite");
  const clock = startClock(root, signal);
  const live = new LiveGame(first, { invite, signal, onChange: draw, onSnapshot: clock.setBy });
  let choice = {};
  let rematch = null;

  function controlsFor({ legal, step }) {
    const send = async (move) => {
      await live.send({ ...move, step });
      choose({});
    };
    const open = live.isSending ? [] : legal;
    const offer = (part) => {
      const move = open.find((whole) =>
        Object.keys(part).every((name) => whole[name] === part[name]),
      );
      return move && (() => send(move));
    };
    return { legal: open, choice, choose, send, offer };
  }

  // On a small screen the hand and its moves may lie below the fold.
  const showDock = () => root.querySelector(".dock")?.scrollIntoView({ block: "nearest" });

  function choose(next) {
    choice = next;
    draw();
    if (Object.keys(next).length) showDock();
  }

  function draw(news = []) {
    if (signal.aborted) return;
    const { table, folded } = live;
    const controls = table.you === null ? null : controlsFor(table);
    const scene = sceneOf(table, folded, {
      controls,
      isLive: true,
      seating: seating(table, invite),
    });
    const canResign = controls && table.status === "running" && !table.left.includes(table.you);
    const hadDock = root.querySelector(".dock");
    if (news.some((line) => line.isCluck)) cluck();
    entitle(`${table.legal.length ? "Your move! " : ""}${scene.game.title}`);
    patch(
      root,
      heading(
        scene,
        !controls && "Watching",
        iconButton("Rules", "book", () => showRules(scene.game)),
        iconButton("Share", "share", () => shareTable(table, invite)),
        muteButton(draw),
        canResign && iconButton("Resign", "flag", () => resign(live)),
      ),
      h(
        "div.stage",
        null,
        h(
          "div.play",
          { tabindex: -1 },
          !live.isLinked &&
            h("p.notice", { role: "alert" }, "The server is out of reach. Reconnecting…"),
          banner(
            scene,
            clock.draw(table.deadline),
            table.result && afterwards(table, invite, rematch),
          ),
          board(scene),
          table.status === "waiting" && beforehand(table, invite),
        ),
        h(
          "aside",
          null,
          commentary(live.chronicle.lines, folded?.seq >= first.seq ? folded.told : 0),
        ),
      ),
    );
    if (!hadDock) showDock();
    else if (table.result) scrollTo(0, 0);
  }

  clock.setBy(first);
  draw();
  await live.follow();
  if (
    live.table.you === null ||
    live.table.seats.filter(({ kind }) => kind === "player").length < 2
  )
    return;
  await poll(
    async () => {
      rematch = (await myGames()).find((game) => game.rematch_of === id);
      draw();
    },
    REMATCH_POLL_MS,
    signal,
  );
}

function seating(table, invite) {
  const isMine = ({ kind, name }) => kind === "reserved" && name === me()?.name;
  const mayTake = table.seats.some(isMine) ? isMine : ({ kind }) => kind === "open";
  return (seat) =>
    table.you === null &&
    !table.result &&
    mayTake(table.seats[seat]) &&
    (async () => {
      if (!(await needPlayer())) return;
      try {
        await join(table.id, { seat, invite });
      } finally {
        // The stream was opened for a spectator, or for another player.
        go();
      }
    });
}

function shareTable(table, invite) {
  let text = "Anyone with this link can watch, and sees no hidden card.";
  if (table.options.private) {
    text = invite
      ? "This table is private: only this link lets others in."
      : "This table is private. The link works for its players; its creator has one for guests.";
  }
  return share("Share this table", text, gameLink(table.id, invite));
}

async function resign(live) {
  if (await confirmed("Resign?", "You leave this game and rank below all who stay.", "Resign")) {
    await live.send({ type: "resign" });
  }
}

function beforehand(table, invite) {
  const undo = (path) => async () => {
    await call("DELETE", path, { invite });
    go("#/");
  };
  return section(
    "Invite someone",
    h("p", null, "The game starts when the last seat is taken."),
    linkBox(gameLink(table.id, invite)),
    h(
      "div.row",
      null,
      table.you !== null && button("Give my seat back", undo(`${gamePath(table.id)}/join`)),
      me() && table.creator === me().name && button("Cancel the table", undo(gamePath(table.id))),
    ),
  );
}

function afterwards(table, invite, rematch) {
  const playAgain = async () => {
    const next = await post(`${gamePath(table.id)}/rematch`, undefined, { invite });
    if (next.status === "waiting") await join(next.id);
    go(gameLink(next.id, next.invite));
  };
  const label = rematch && rematch.you === null ? `Join ${rematch.creator}'s rematch` : "Rematch";
  return h(
    "div.row",
    null,
    table.you === null
      ? linkButton("Find a game", "#/", { look: "primary" })
      : table.view && button(label, playAgain, { look: "primary", key: "rematch" }),
    linkButton("Watch the replay", replayLink(table.id, { invite })),
  );
}
