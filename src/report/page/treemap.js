/** The coverage map of one folder, and the files in it that nobody has looked at. */
import { data } from "./data.js";
import { dotted, empty, fillSection, h, number, paged, plural } from "./dom.js";

/** @typedef {import("../data.ts").Area} Area */

/** Notes per 100 lines. An area takes the last shade that it reaches. */
const SHADES = [[0, "under 1"], [1, "1 to 5"], [5, "5 to 15"], [15, "15 or more"]];

/** @param {string} path A folder; the top one stands in for any that is unknown. */
export function showCoverage(path) {
  const folder = data.areas.find((area) => area.tiles && area.path === path) ?? data.areas[0];
  if (!folder.tiles) return fillSection("coverage", empty("There are no source files."));
  const unseen = data.areas.filter((area) => !area.tiles && area.seen === 0 && isWithin(area, folder))
    .sort((a, b) => b.lines - a.lines);
  const unseenRow = (area) =>
    h("div.row", h("span.place", breakable(nameIn(folder, area))), h("span.meta", plural(area.lines, "line")));
  fillSection(
    "coverage",
    h(
      "p.quiet",
      `A note or a dream has reached ${number(folder.seen)} of ${plural(folder.files, "source file")} here.`,
    ),
    h(
      "div.columns.map",
      h("div", h("h3.trail", trailTo(folder)), h("div.treemap", tilesIn(folder)), shadeLegend()),
      h(
        "div",
        h("h3", "Not looked at", unseen.length > 0 && h("span.count", number(unseen.length))),
        unseen.length > 0 ? paged(unseen, unseenRow, 6) : empty("Every file here has been looked at."),
      ),
    ),
  );
}

const isWithin = (area, folder) => folder.path === "" || area.path.startsWith(`${folder.path}/`);
const nameIn = (folder, area) => folder.path === "" ? area.path : area.path.slice(folder.path.length + 1);
const breakable = (path) => path.split(/(?<=\/)/).map((part) => [part, h("wbr")]);
const folderAddress = ({ path }) => `#coverage/${encodeURIComponent(path).replaceAll("%2F", "/")}`;

/** @param {Area} folder */
function trailTo(folder) {
  const trail = data.areas.filter((area) => area.tiles && (area === folder || isWithin(folder, area)));
  return trail.map((area, index) => {
    const name = index === 0 ? area.path || data.name : nameIn(trail[index - 1], area);
    return [index > 0 && h("span.quiet", "/"), area === folder ? name : h("a", { href: folderAddress(area) }, name)];
  });
}

/** @param {Area} folder */
function tilesIn(folder) {
  const frames = folder.tiles.filter((tile) => tile.at(-1)).map(([index]) => data.areas[index]);
  return folder.tiles.map(([index, left, top, width, height, isFrame]) => {
    const area = data.areas[index];
    const parent = frames.find((frame) => isWithin(area, frame)) ?? folder;
    const href = area.tiles
      ? folderAddress(area)
      : area.notes > 0
      ? `#notes?${new URLSearchParams({ file: area.path })}`
      : undefined;
    const reach = area.tiles && `${number(area.seen)} of ${plural(area.files, "file")} looked at`;
    return h(
      `${href ? "a" : "div"}.${isFrame ? "frame" : `tile.${shadeOf(area)}`}`,
      {
        href,
        title: dotted(area.path, plural(area.lines, "line"), plural(area.notes, "note"), reach),
        // Hundreds of stops would trap the keyboard, and a folder's own map has them all.
        tabindex: parent === folder || !href ? undefined : -1,
        style: { left: `${left}%`, top: `${top}%`, width: `${width}%`, height: `${height}%` },
      },
      !isFrame && area.seen > 0 && area.unseenLines > 0 &&
        h("i.unseen", { style: { height: `${100 * area.unseenLines / area.lines}%` } }),
      h("span", nameIn(parent, area), area.tiles && "/"),
      !isFrame && h("small", area.seen === 0 ? "not looked at" : plural(area.notes, "note")),
    );
  });
}

/** @param {Area} area */
function shadeOf({ seen, notes, lines }) {
  return seen === 0 ? "unseen" : `shade${SHADES.findLastIndex(([least]) => notes * 100 >= least * lines)}`;
}

function shadeLegend() {
  return h(
    "div.legend.quiet",
    h("span.key", h("i.swatch.unseen"), "Not looked at"),
    SHADES.map(([, words], index) => h("span.key", h(`i.swatch.shade${index}`), words)),
    h("span.key", "notes per 100 lines. Area is lines of code."),
  );
}
