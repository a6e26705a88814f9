/** The keyboard, and the switch between light and dark. */
import { closePanel } from "./address.js";
import { panel } from "./panel.js";
import { focusSearch } from "./search.js";

const THEME_KEY = "shadow-ls theme";

/** A switch back to the system's theme follows the system again. */
export function switchTheme() {
  const { style } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (style.colorScheme || system) === "dark" ? "light" : "dark";
  style.colorScheme = other === system ? "" : other;
  withStorage((storage) => storage.setItem(THEME_KEY, style.colorScheme));
}

export function restoreTheme() {
  withStorage((storage) => document.documentElement.style.colorScheme = storage.getItem(THEME_KEY) ?? "");
}

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // A sandboxed page has none, as where a CI service shows it. The theme then lasts until a reload.
  }
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const action = !event.ctrlKey && !event.metaKey && !event.altKey && !event.isComposing && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}

function actionFor({ key, target }) {
  if (key === "Escape") return panel.open && closePanel;
  if (target.matches("input")) {
    return (key === "Enter" || key === "ArrowDown") && (() => document.querySelector(".results a.row")?.focus());
  }
  if (target.matches("select")) return null;
  if (key === "j" || key === "k") return () => moveFocus(key === "j" ? 1 : -1);
  if (key === "t") return switchTheme;
  if (panel.open) return null;
  if (key === "/") return focusSearch;
  const link = /^[1-9]$/.test(key) && document.querySelectorAll(".links a")[key - 1];
  return link && (() => link.click());
}

/** Goes to the next or the previous row: from the focus where that is in sight, or else from the top of the window. */
function moveFocus(step) {
  const scope = panel.open ? panel : document.querySelector("main");
  const rows = [...scope.querySelectorAll(".row:is(a, [tabindex]), summary, .more:not([hidden])")]
    .filter((row) => row.checkVisibility());
  const focus = document.activeElement;
  const top = document.querySelector(".bar").offsetHeight;
  const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const box = focus.getBoundingClientRect();
  const next = scope.contains(focus) && box.bottom > 0 && box.top < innerHeight
    ? rows.filter((row) => focus.compareDocumentPosition(row) & side).at(step > 0 ? 0 : -1)
    : rows.find((row) => row.getBoundingClientRect().top >= top);
  next?.focus();
}
