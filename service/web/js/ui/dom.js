// Building and updating the page. Strings only ever become text nodes, never markup.

const SVG_TAGS = new Set(["svg", "use", "path"]);
// The user controls `open`, a running action `aria-busy`, and the page's policy blocks `style`.
const UNPATCHED = new Set(["open", "aria-busy", "style"]);
const metadata = new WeakMap();

/**
 * Create an element from "tag.class.class". In `props`, `on…` are event handlers, `vars` are CSS
 * variables, `class` maps more classes to whether they apply, and `key` identifies the element for
 * `patch`.
 * @template {string} Spec
 * @param {Spec} spec
 * @param {Props | null} [props]
 * @returns {ElementFor<Spec>}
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
  metadata.set(node, { identity: `${spec}/${key}`, handlers, vars });
  node.append(...nodesOf(children));
  return /** @type {any} */ (Object.assign(node, handlers));
}

/**
 * Update `parent` to hold `children`, reusing the nodes that match. This keeps the focus, typed
 * text and a tap in progress when another player's move redraws the page.
 */
export function patch(parent, ...children) {
  const focused = document.activeElement;
  const holders = focusHolders(focused);
  reconcile(parent, nodesOf(children));
  if (focused && !focused.isConnected)
    holders.find((holder) => holder.isConnected)?.focus({ preventScroll: true });
}

/** The ancestors that can take the focus if `element` goes, the nearest first. */
function focusHolders(element) {
  const holder = element?.parentElement?.closest("[tabindex='-1']");
  return holder ? [holder, ...focusHolders(holder)] : [];
}

function nodesOf(children) {
  return children
    .flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

const identityOf = (node) => metadata.get(node)?.identity ?? node.nodeName;

function reconcile(parent, wanted) {
  const reusable = new Map();
  for (const node of parent.childNodes) {
    if (!reusable.has(identityOf(node))) reusable.set(identityOf(node), []);
    reusable.get(identityOf(node)).push(node);
  }
  const kept = wanted.map((node) => {
    const old = reusable.get(identityOf(node))?.shift();
    return old ? update(old, node) : node;
  });
  for (const node of [...reusable.values()].flat()) node.remove();
  kept.forEach((node, index) => {
    const present = parent.childNodes[index] ?? null;
    if (present !== node) parent.insertBefore(node, present);
  });
}

function update(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (UNPATCHED.has(name) || old.getAttribute(name) === value) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const meta = metadata.get(fresh);
  for (const name of Object.keys(metadata.get(old).handlers)) old[name] = null;
  for (const [name, value] of Object.entries(meta.vars)) old.style.setProperty(`--${name}`, value);
  metadata.set(Object.assign(old, meta.handlers), meta);
  // Once a control has been used, its attributes alone do not change it.
  if (old.type === "radio") old.checked = fresh.hasAttribute("checked");
  if (old.type === "range") old.value = fresh.getAttribute("value");
  reconcile(old, [...fresh.childNodes]);
  return old;
}
