// Sending a form, and showing its error beside the field that caused it.

import { sentence } from "../common/text.js";
import { actionHandler } from "./buttons.js";
import { h } from "./dom.js";

let errorsShown = 0;

/**
 * A form's `onsubmit`. It runs `action`, and shows its error beside the control whose `name` or
 * `data-field` is the error's `field`. Any other error goes at the end of the form.
 */
export const submitHandler = (action) =>
  actionHandler(async (event) => {
    const form = event.currentTarget;
    clearErrors(form);
    try {
      await action(event);
    } catch (error) {
      const control = controlFor(form, error.field);
      if (control) showFieldError(control, error);
      else reveal(form.appendChild(errorNote(error)));
    }
  });

/** An error of the app's own, for the control that is named `field`. */
export const fieldError = (field, message) => Object.assign(new Error(message), { field });

/** Show `error` under `control` until that changes. `error.remedy` is an optional button. */
export function showFieldError(control, error) {
  const holder = control.closest(".field, fieldset, .check") ?? control.parentElement;
  const note = errorNote(error);
  clearErrors(holder.parentElement);
  // Inside a label, the message would become a part of the control's name.
  holder.after(note);
  control.closest("details")?.setAttribute("open", "");
  control.setAttribute("aria-invalid", true);
  control.setAttribute("aria-describedby", note.id);
  control.addEventListener("input", () => clearErrors(holder.parentElement), { once: true });
  control.focus();
  reveal(note);
}

/** The control for "seats.1.player", or else for "seats.1", or else for "seats". */
function controlFor(form, field) {
  if (!field) return null;
  const name = CSS.escape(field);
  return (
    form.querySelector(`[name="${name}"], [data-field="${name}"]`) ??
    controlFor(form, field.split(".").slice(0, -1).join("."))
  );
}

const errorNote = ({ message, remedy }) =>
  h("p.failure", { id: `failure-${++errorsShown}`, role: "alert" }, sentence(message), remedy);

const reveal = (note) => note.scrollIntoView({ block: "nearest" });

function clearErrors(parent) {
  for (const note of parent.querySelectorAll(".failure")) note.remove();
  for (const control of parent.querySelectorAll("[aria-invalid]")) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-describedby");
  }
}
