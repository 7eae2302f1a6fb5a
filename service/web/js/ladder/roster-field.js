// The field for a ladder's roster: names that are typed, or a class list from a file.

import { post } from "../api/http.js";
import { countOf, joinWords } from "../common/text.js";
import { actionHandler } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { field, select } from "../ui/fields.js";
import { fieldError } from "../ui/forms.js";

const MOST_NAMED = 4;
const PAUSE_MS = 400;

/** One name on each line. A name that has a separator in it is quoted, as in CSV. */
export const rosterText = (names) =>
  names.map((name) => (/[,;"]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name)).join("\n");

/** Have the server read `values.allowed` into `values.roster`, unless it has already. */
async function readRoster(values) {
  const { allowed: text, name_column: nameColumn, id_column: idColumn } = values;
  const asked = {
    text,
    ...(nameColumn && { name_column: nameColumn }),
    ...(idColumn && { id_column: idColumn }),
  };
  if (!text.trim()) values.roster = null;
  else if (JSON.stringify(values.roster?.asked) !== JSON.stringify(asked)) {
    const read = await post("/v1/class-lists", asked).catch(({ message }) => {
      throw fieldError("allowed", message);
    });
    values.roster = { ...read, asked };
  }
}

export async function requireRoster(values, redraw) {
  clearTimeout(values.rosterTimer); // its redraw would remove the form's error
  await readRoster(values);
  redraw();
  if (values.roster?.names.length === 0)
    throw fieldError("name_column", "say which column has the names");
}

function preview({ names, student_ids: ids = {} }) {
  const shown =
    names.length > MOST_NAMED
      ? `${names.slice(0, MOST_NAMED).join(", ")} and more`
      : joinWords(names);
  const withIds = Object.keys(ids).length > 0 && " Their student ids are shown only to you.";
  return h("small", { role: "status" }, `${countOf(names.length, "name")}: ${shown}.`, withIds);
}

export function rosterField(values, redraw, hint) {
  // Its error is shown when the form is sent.
  const reread = () =>
    readRoster(values)
      .catch(() => (values.roster = null))
      .then(redraw);
  const setText = (text) => {
    Object.assign(values, { allowed: text, name_column: "", id_column: "" });
    redraw();
  };
  const oninput = ({ target }) => {
    setText(target.value);
    clearTimeout(values.rosterTimer);
    values.rosterTimer = setTimeout(reread, PAUSE_MS);
  };
  const onchange = actionHandler(async ({ target }) => {
    const text = await target.files[0].text();
    target.value = "";
    if (/[\0\uFFFD]/.test(text)) throw new Error("Save the class list as CSV in UTF-8.");
    setText((target.form.elements.allowed.value = text));
    await reread();
  });
  const { roster } = values;
  const column = (label, name) => {
    const options = [
      ["", "Choose…"],
      ...roster.columns
        .filter((cell) => /\D/.test(cell))
        .map((cell) => [cell, `Under the heading “${cell}”`]),
      ...roster.columns.map((_, index) => [
        String(index + 1),
        `Column ${index + 1}, with no heading`,
      ]),
    ];
    const choose = (value) => {
      values[name] = value;
      reread();
    };
    return field(label, select(options, values[name], choose, { name }));
  };
  const mustChoose = roster && (!roster.names.length || values.name_column);
  return [
    field(
      "Only for these players",
      h("textarea", { name: "allowed", rows: 3, oninput }, values.allowed),
      hint,
    ),
    h(
      "div.stack",
      { key: "class list" },
      h(
        "div.row",
        null,
        h(
          "label.button.plain",
          null,
          "Open a class list",
          h("input.visually-hidden", { type: "file", onchange }),
        ),
      ),
      mustChoose && [
        column("The names", "name_column"),
        column("The student ids, if any", "id_column"),
      ],
      roster?.names.length > 0 && preview(roster),
    ),
  ];
}
