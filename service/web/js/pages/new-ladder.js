// The form that starts a ladder. It offers every game of the server: a ladder needs no board.

import { ensurePlayer } from "../account/sign-in.js";
import { post } from "../api/http.js";
import { serverGames } from "../api/rules.js";
import { ladderFields } from "../ladder/form-fields.js";
import { newValues, requireFutureTimes, termsOf } from "../ladder/form-values.js";
import { requireRoster } from "../ladder/roster-field.js";
import { clampSeats, gameChoices, seatChoices } from "../lobby/choices.js";
import { h, patch } from "../ui/dom.js";
import { radioGroup } from "../ui/fields.js";
import { fieldError, submitHandler } from "../ui/forms.js";
import { ladderLink, navigate, setTitle } from "../ui/links.js";

const SCHEDULES = [
  ["open", "Open ladder"],
  ["round_robin", "Round robin"],
];

export default async function newLadderPage(root) {
  const games = await serverGames();
  const values = newValues(games[0]);
  const chosenGame = () => games.find(({ name }) => name === values.game);

  async function create() {
    await requireRoster(values, draw);
    const { game, players, schedule, hosted, invitations } = values;
    const terms = {
      ...termsOf(values),
      ...{ game, players, schedule, hosted, invitations, scoring: 2, private: values.private },
      signed_entries: values.signed_entries && !hosted,
      hide_names: values.hide_names && hosted,
    };
    requireFutureTimes(terms);
    terms.bots = terms.bots.filter((bot) => chosenGame().all_bots.includes(bot));
    if (schedule === "round_robin" && !terms.allowed && !terms.starts_at)
      throw fieldError("allowed", "a round robin needs its players' names, or a start time");
    if (!(await ensurePlayer())) return;
    navigate(ladderLink((await post("/v1/ladders", terms)).id));
  }

  function draw() {
    values.players = clampSeats(chosenGame(), values.players);
    const fields = ladderFields(values, draw);
    const choice = (legend, options, name) =>
      radioGroup(legend, options, values[name], fields.set(name));
    patch(
      root,
      h(
        "form.panel.form",
        { onsubmit: submitHandler(create) },
        h("h1", null, "Start a ladder"),
        fields.name(),
        choice("Game", gameChoices(games), "game"),
        choice("Seats a game", seatChoices(chosenGame()), "players"),
        choice("Schedule", SCHEDULES, "schedule"),
        fields.tick(
          "Hosted: bots are handed in as files, and you run them on a Linux machine",
          "hosted",
        ),
        values.hosted && fields.tick("Keep from the bots who their opponents are", "hide_names"),
        fields.roster(),
        fields.tick("Give each of them a personal invitation", "invitations"),
        fields.code(),
        fields.bots(chosenGame()),
        fields.length(),
        fields.tick("Private: only for those who have the link", "private"),
        !values.hosted &&
          fields.tick(
            "Signed entries: nobody can pick a deal, but older bots cannot enter",
            "signed_entries",
          ),
        fields.timetable(),
        h("button.button.primary", null, "Start the ladder"),
      ),
    );
  }

  setTitle("Start a ladder");
  draw();
}
