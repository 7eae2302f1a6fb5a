// The drawings, which live in art/ as SVG symbols.

import { h } from "./dom.js";

export async function loadArt() {
  const sheets = ["animals", "things", "icons"].map(async (name) => {
    const text = await (await fetch(`/static/art/${name}.svg`)).text();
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
