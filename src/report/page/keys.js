/** The keyboard, and the switch between light and dark. */
import { panel } from "./panel.js";
import { focusSearch } from "./search.js";

export function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const action = !event.ctrlKey && !event.metaKey && !event.altKey && !event.isComposing && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}

function actionFor({ key, target }) {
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

/** Goes to the next or the previous row: from the one that has the focus, or else from the top of the window. */
function moveFocus(step) {
  const scope = panel.open ? panel : document.querySelector("main");
  const rows = [...scope.querySelectorAll("a.row, summary, .more:not([hidden])")];
  const at = rows.indexOf(document.activeElement);
  const top = document.querySelector(".bar").offsetHeight;
  const next = at >= 0 ? rows[at + step] : rows.find((row) => row.getBoundingClientRect().top >= top);
  next?.focus();
}
