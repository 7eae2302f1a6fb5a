// The fields of forms.

import { h } from "./dom.js";

export function field(label, control, hint) {
  return h(
    "label.field",
    { key: label },
    h("span", null, label),
    control,
    hint && h("small", null, hint),
  );
}

/** `options` are pairs of a value and its label. */
export function select(options, chosen, choose, props) {
  const onchange = (event) => choose(options[event.target.selectedIndex][0]);
  const items = options.map(([value, label]) =>
    h("option", { key: label, selected: value === chosen }, label),
  );
  return h("select", { onchange, ...props }, items);
}

export function radioGroup(legend, options, chosen, choose) {
  const segment = ([value, label]) =>
    h(
      "label",
      { key: value },
      h("input", {
        type: "radio",
        name: legend,
        checked: value === chosen,
        onchange: () => choose(value),
      }),
      h("span", null, label),
    );
  return h(
    "fieldset.segments",
    { key: legend },
    h("legend", null, legend),
    h("div", null, options.map(segment)),
  );
}

export function checkbox(label, checked, choose) {
  const onchange = (event) => choose(event.target.checked);
  return h(
    "label.check",
    { key: label },
    h("input", { type: "checkbox", checked, onchange }),
    label,
  );
}
