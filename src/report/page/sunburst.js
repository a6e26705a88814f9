/** Lineage, twice: as a sunburst to take in at a glance, and as a tree of chains to read and to walk by keyboard. */
import { go } from "./address.js";
import { colourOf, data, newestFirst } from "./data.js";
import { dotted, empty, fill, fillSection, h, number, ownWords, paged, plural, prose } from "./dom.js";
import { dreamRow } from "./rows.js";

/** The radii of the hole and of the whole. Later generations than `MOST_RINGS` are only in the tree. */
const HOLE = 38;
const RIM = 100;
const MOST_RINGS = 12;
const MOST_INDENTS = 8;

export function showLineage() {
  const { dreams } = data;
  if (dreams.length === 0) return fillSection("lineage", empty("No dreams yet. `shadow-ls dream` runs the first."));
  const chains = chainsOf(dreams);
  const generations = dreams.reduce((most, { depth }) => Math.max(most, depth + 1), 0);
  const story = generations === 1
    ? "Each dream started from your code. `dream --from` starts one from another's experiment."
    : `Each ring builds on the one inside it. The longest chain is ${plural(generations, "dream")} deep.`;
  fillSection(
    "lineage",
    h("p.quiet", ownWords(story)),
    h(
      "div.columns.lineage",
      h("div.wheel", sunburst(Math.min(generations, MOST_RINGS)), categoryLegend()),
      h("div", h("h3", "Chains", h("span.count", number(chains.length))), paged(chains.flat(), chainRow, 9)),
    ),
  );
}

/** The largest first. @param {import("./data.js").Dream[]} dreams */
function chainsOf(dreams) {
  const chains = [];
  for (const dream of dreams) {
    if (dream.depth === 0) chains.push([]);
    chains.at(-1).push(dream);
  }
  return chains.sort((a, b) => b.length - a.length || newestFirst(a[0], b[0]));
}

/** @param {import("./data.js").Dream} dream */
function chainRow(dream) {
  if (dream.depth === 0) return dreamRow(dream);
  const rails = Array.from({ length: Math.min(dream.depth, MOST_INDENTS) }, () => h("i.rail"));
  return h("div.descendant", { role: "group", "aria-label": `Generation ${dream.depth + 1}` }, rails, dreamRow(dream));
}

function sunburst(rings) {
  const hub = h("div.hub");
  // Most dreams are in the first generations, so each ring is thinner than the one inside it.
  const radius = (depth) => HOLE + (RIM - HOLE) * Math.log(depth + 1) / Math.log(Math.max(rings, 2) + 1);
  const rest = () => fill(hub, h("b", number(data.dreams.length)), data.dreams.length === 1 ? "dream" : "dreams");
  const arcs = data.dreams.filter(({ depth }) => depth < rings).map((dream) => {
    const { id, title, category, verdict, depth, arc: [from, to] } = dream;
    // An outline would swallow a thin arc.
    const classes = [colourOf(dream), verdict === "dead_end" && "dead-end", to - from > 0.008 && "wide"];
    return h(`path.${classes.filter(Boolean).join(".")}`, {
      d: arcPath(from, to, radius(depth), radius(depth + 1) - 0.5),
      click: () => go(`#dream/${id}`),
      pointerenter: () => fill(hub, h("span", prose(title)), h("small", dotted(category, verdict.replace("_", " ")))),
      pointerleave: rest,
    });
  });
  const reach = radius(rings);
  const label = "The dreams by generation. The list of chains has the same dreams.";
  const viewBox = [-reach, -reach, 2 * reach, 2 * reach].join(" ");
  return h("div.sunburst", h("svg", { viewBox, role: "img", "aria-label": label }, arcs), rest());
}

/** Each edge is drawn in two halves, since one SVG arc cannot make a full circle. */
function arcPath(from, to, inner, outer) {
  const point = (turn, radius) =>
    [Math.sin(turn * 2 * Math.PI), -Math.cos(turn * 2 * Math.PI)].map((unit) => (unit * radius).toFixed(2));
  const edge = (radius, end, sweep) =>
    [(from + to) / 2, end].map((turn) => `A${radius},${radius} 0 0 ${sweep} ${point(turn, radius)}`).join("");
  return `M${point(from, outer)}${edge(outer, to, 1)}L${point(to, inner)}${edge(inner, from, 0)}Z`;
}

function categoryLegend() {
  const groups = Map.groupBy(data.dreams, colourOf);
  const key = (classes, name, dreams) =>
    dreams?.length > 0 && h("span.key", h(`i.swatch.round.${classes}`), name, h("span.count", number(dreams.length)));
  return h(
    "div.legend",
    [...data.categories, "other"].map((category) => {
      const colour = colourOf({ category });
      return key(colour, category, groups.get(colour));
    }),
    key("other.dead-end", "faded: dead end", data.dreams.filter(({ verdict }) => verdict === "dead_end")),
  );
}
