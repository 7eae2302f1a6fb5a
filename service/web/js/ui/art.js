// The drawings, which live in art/ as SVG symbols.

import { getBlob } from "../api/http.js";
import { retry } from "../api/polling.js";
import { h } from "./dom.js";

let loading = null;

/** Resolves once the drawings are in the page. */
export const loadArt = () => (loading ??= addSheets());

async function addSheets() {
  const sheets = ["animals", "things", "icons"].map(async (name) => {
    const load = () => getBlob(`/static/art/${name}.svg`, { token: null, cache: "default" });
    const text = await (await retry(load, (error) => error.isTemporary)).text();
    return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  });
  document.getElementById("sprites").append(...(await Promise.all(sheets)));
}

function symbol(kind, name, props) {
  return h(
    `svg.${kind}`,
    { "aria-hidden": true, ...props },
    h("use", { href: `#${kind}-${name}` }),
  );
}

export const art = (name, props) => symbol("art", name, props);
export const icon = (name) => symbol("icon", name);

/** The hen of a seat. Its colour is only decoration: a name is always shown with it. */
export const henOf = (seat) => art("hen", { "data-plumage": seat % 6 });
