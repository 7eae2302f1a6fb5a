// The drawings, which live in art/ as SVG symbols.

import { h } from "./dom.js";

export async function loadArt() {
  const sheets = ["animals", "things", "icons"].map(async (name) => {
    const text = await (await fetch(`/static/art/${name}.svg`)).text();
    return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  });
  document.getElementById("sprites").append(...(await Promise.all(sheets)));
}

function symbol(family, name, props) {
  return h(
    `svg.${family}`,
    { "aria-hidden": true, ...props },
    h("use", { href: `#${family}-${name}` }),
  );
}

export const art = (name, props) => symbol("art", name, props);
export const icon = (name) => symbol("icon", name);

/** A seat's own hen. Its plumage only decorates: a name always goes with it. */
export const henOf = (seat) => art("hen", { "data-plumage": seat % 6 });
