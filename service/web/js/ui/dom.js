// Building and updating the page. Strings only ever become text nodes, never markup.

const SVG_TAGS = new Set(["svg", "use", "path"]);
const recipes = new WeakMap();

/**
 * An element, from "tag.class.class". Among `props`, `on…` are handlers, `vars` are CSS variables,
 * `class` maps further classes to whether they apply, and `key` tells `patch` what is the same.
 */
export function h(spec, props, ...children) {
  const [tag, ...classes] = spec.split(".");
  const { key = "", vars = {}, class: optional = {}, ...rest } = props ?? {};
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  const handlers = {};
  classes.push(...Object.keys(optional).filter((name) => optional[name]));
  if (classes.length) node.classList.add(...classes);
  for (const [name, value] of Object.entries(rest)) {
    if (name.startsWith("on")) handlers[name] = value;
    else if (value === null || value === undefined) continue;
    else if (typeof value !== "boolean" || name.startsWith("aria-")) node.setAttribute(name, value);
    else node.toggleAttribute(name, value);
  }
  for (const [name, value] of Object.entries(vars)) node.style.setProperty(`--${name}`, value);
  recipes.set(node, { identity: `${spec}/${key}`, handlers, vars });
  node.append(...nodesOf(children));
  return Object.assign(node, handlers);
}

/**
 * Make `parent` hold `children`, keeping the nodes that are still wanted: another seat's move
 * must not swallow a tap, the focus or half-typed text.
 */
export function patch(parent, ...children) {
  const focused = document.activeElement;
  const refuge = focused?.parentElement?.closest("[tabindex='-1']");
  reconcile(parent, nodesOf(children));
  if (focused && !focused.isConnected) refuge?.focus({ preventScroll: true });
}

function nodesOf(children) {
  return children
    .flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

const identityOf = (node) => recipes.get(node)?.identity ?? node.nodeName;

function reconcile(parent, wanted) {
  const spare = new Map();
  for (const node of parent.childNodes) {
    if (!spare.has(identityOf(node))) spare.set(identityOf(node), []);
    spare.get(identityOf(node)).push(node);
  }
  const kept = wanted.map((node) => {
    const old = spare.get(identityOf(node))?.shift();
    return old ? update(old, node) : node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  kept.forEach((node, place) => {
    const present = parent.childNodes[place] ?? null;
    if (present !== node) parent.insertBefore(node, present);
  });
}

function update(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  // `open` is the user's to change, and the page's policy forbids setting `style` as text.
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "style" || name === "open" || old.getAttribute(name) === value) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const recipe = recipes.get(fresh);
  for (const name of Object.keys(recipes.get(old).handlers)) old[name] = null;
  for (const [name, value] of Object.entries(recipe.vars))
    old.style.setProperty(`--${name}`, value);
  recipes.set(Object.assign(old, recipe.handlers), recipe);
  if (old.type === "range") old.value = fresh.getAttribute("value");
  reconcile(old, [...fresh.childNodes]);
  return old;
}
