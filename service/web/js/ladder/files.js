// A ladder's CSV files. They are fetched with the user's token, as a host's have more in them.

import { getBlob } from "../api/http.js";
import { urlOf } from "../api/urls.js";
import { actionHandler, linkButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { downloadFile } from "../ui/download.js";
import { field } from "../ui/fields.js";

export function ladderFiles(path) {
  let asOf = "";
  return ({ id, invitations }, isHost) => {
    const file = (label, name, query = () => ({})) => {
      const save = async () => {
        const content = await getBlob(`${path}/${name}.csv?${new URLSearchParams(query())}`);
        downloadFile(`ladder-${id}${name === "standings" ? "" : `-${name}`}.csv`, content);
      };
      return linkButton(label, urlOf(`${path}/${name}.csv`), {
        symbol: "download",
        onclick: actionHandler(save),
      });
    };
    const dated = () => (asOf ? { as_of: new Date(asOf).toISOString() } : {});
    return h(
      "div.row.ladder-files",
      { key: "files" },
      file("Standings CSV", "standings", dated),
      file("Games CSV", "games", dated),
      field(
        "As of",
        h("input", { type: "datetime-local", oninput: ({ target }) => (asOf = target.value) }),
      ),
      isHost && invitations && file("Invitations CSV", "invitations"),
    );
  };
}
