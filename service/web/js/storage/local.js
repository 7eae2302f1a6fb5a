// JSON values in the browser's local storage.

// Where storage is blocked or full, values last as long as the page.
const unsaved = new Map();

export function loadValue(name, fallback = null) {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(`roost.${name}`)) ?? fallback;
  } catch {
    return fallback;
  }
}

export function saveValue(name, value) {
  try {
    localStorage.setItem(`roost.${name}`, JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

export function removeValue(name) {
  unsaved.delete(name);
  try {
    localStorage.removeItem(`roost.${name}`);
  } catch {
    // Storage is blocked, so the value was never saved.
  }
}
