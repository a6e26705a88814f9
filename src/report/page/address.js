/**
 * The address says all that is shown: a section or a panel, the search, and the map's folder, as in
 * `#note/ID?q=cache&map=src`. In the map's own section the folder is the name: `#coverage/src?q=cache`.
 */

/** @typedef {{ view: string, name: string, query: string, folder: string }} Address */

/** Browsers keep 50 steps, and closing the panel must be able to go back over all of its own. */
const MOST_PANEL_STEPS = 20;

/** How many steps of the history were made since the panel opened. Each step keeps this as its state. */
let panelSteps = 0;
let isClosing = false;
/** @type {(address: Address, isNew: boolean) => void} */
let showAddress;

const isPanel = ({ view }) => view === "note" || view === "dream";

/** What `hash` leaves unsaid is taken from `base`. @returns {Address} */
function parseAddress(hash, base = { query: "", folder: "" }) {
  const [, view, name, search] = /^#?(\w*)(?:\/([^?]*))?(?:\?(.*))?/.exec(hash);
  const query = new URLSearchParams(search ?? base.query);
  const folder = view === "coverage" && name !== undefined ? decoded(name) : query.get("map") ?? base.folder;
  query.delete("map");
  return { view, name: decoded(name ?? ""), query: `${query}`, folder };
}

/** @param {Address} address */
function printAddress({ view, name, query, folder }) {
  const path = view === "coverage" ? folder : name;
  const search = new URLSearchParams(query);
  if (folder && view !== "coverage") search.set("map", folder);
  return `#${view}${path && `/${encodedPath(path)}`}${search.size > 0 ? `?${search}` : ""}`;
}

export const encodedPath = (path) => encodeURIComponent(path).replaceAll("%2F", "/");

/** A link that was cut short in the middle of an escape names nothing. */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

const addressNow = () => parseAddress(location.hash);

/** Changes the address to fit what is shown already, with no step in the history. @param {Partial<Address>} changes */
export function amendAddress(changes) {
  history.replaceState(panelSteps, "", printAddress({ ...addressNow(), ...changes }));
}

/** Follows a link. The search and the folder stay, unless it names others. */
export function go(hash) {
  const address = parseAddress(hash, addressNow());
  if (printAddress(address) === printAddress(addressNow()) || panelSteps === MOST_PANEL_STEPS) amendAddress(address);
  else {
    panelSteps = isPanel(address) ? panelSteps + 1 : 0;
    history.pushState(panelSteps, "", printAddress(address));
  }
  showAddress(addressNow(), true);
}

/** Goes back to where the panel was opened, so that it leaves no step behind. */
export function closePanel() {
  if (isClosing || !isPanel(addressNow())) return;
  isClosing = true;
  if (panelSteps > 0) history.go(-panelSteps);
  else arrive();
}

/** Where the browser has changed the address. A step with no state is new: it was typed, or is a link from elsewhere. */
function arrive() {
  const isNew = history.state === null;
  panelSteps = history.state ?? (isPanel(addressNow()) ? panelSteps + 1 : 0);
  // A page that was opened at a note has nowhere to go back to.
  if (isClosing && isPanel(addressNow())) amendAddress({ view: "", name: "" });
  else history.replaceState(panelSteps, "");
  isClosing = false;
  showAddress(addressNow(), isNew);
}

/** Calls `show` now and at each change. On a step that is not new, the browser itself scrolls to where the reader was. */
export function followAddress(show) {
  showAddress = show;
  panelSteps = history.state ?? 0;
  history.replaceState(panelSteps, "");
  show(addressNow(), true);
  addEventListener("popstate", arrive);
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.getAttribute("href"));
  });
}
