/** The coverage map of one folder, and the files in it that nobody has looked at. */
import { encodedPath } from "./address.js";
import { data } from "./data.js";
import { dotted, empty, fillSection, h, number, paged, place, plural } from "./dom.js";

/** @typedef {import("../data.ts").Area} Area */

/** Notes per 100 lines. An area takes the last shade that it reaches. */
const SHADES = [[0, "under 1"], [1, "1 to 5"], [5, "5 to 15"], [15, "15 or more"]];

/** @type {Area | undefined} */
let drawnFolder;

/** Gives the folder that is shown: "" for the top one, which stands in for any that is unknown. @param {string} path */
export function showCoverage(path) {
  const folder = data.areas.find((area) => area.tiles && area.path === path) ?? data.areas[0];
  if (folder !== drawnFolder) drawFolder(folder);
  drawnFolder = folder;
  return folder === data.areas[0] ? "" : path;
}

/** @param {Area} folder */
function drawFolder(folder) {
  if (!folder.tiles) return fillSection("coverage", empty("There are no source files."));
  const unseen = data.areas.filter((area) => !area.tiles && area.seen === 0 && isWithin(area, folder))
    .sort((a, b) => b.lines - a.lines);
  const unseenRow = (area) => h("div.row", place(nameIn(folder, area)), h("span.meta", plural(area.lines, "line")));
  fillSection(
    "coverage",
    h(
      "p.quiet",
      `A note or a dream has reached ${number(folder.seen)} of ${plural(folder.files, "source file")} here.`,
    ),
    h(
      "div.columns.map",
      h("div", h("h3.trail", trailTo(folder)), h("div.treemap", tilesIn(folder)), shadeLegend(), contentsOf(folder)),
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
const folderAddress = ({ path }) => `#coverage/${encodedPath(path)}`;

/** @param {Area} area */
function addressOf(area) {
  if (area.tiles) return folderAddress(area);
  return area.notes > 0 ? `#notes?${new URLSearchParams({ file: area.path })}` : undefined;
}

/** @param {Area} area */
function sizeOf({ lines, notes, tiles, seen, files }) {
  const reach = tiles ? `${number(seen)} of ${plural(files, "file")} looked at` : seen === 0 && "not looked at";
  return dotted(plural(lines, "line"), plural(notes, "note"), reach);
}

/** The map as bars, each with its whole name, however small it is. A phone has room for these only. @param {Area} folder */
function contentsOf(folder) {
  const areas = folder.children.map((index) => data.areas[index]);
  const row = (area) =>
    h(
      addressOf(area) ? "a.row" : "div.row",
      { href: addressOf(area) },
      place(nameIn(folder, area) + (area.tiles ? "/" : "")),
      h("span.meta", sizeOf(area)),
      h(
        `span.extent.${shadeOf(area)}`,
        { style: { width: `${100 * area.lines / areas[0].lines}%` } },
        area.seen > 0 && area.unseenLines > 0 && h("i.unseen", { style: { width: unseenShare(area) } }),
      ),
    );
  return h("div.contents", paged(areas, row, 6));
}

const unseenShare = ({ unseenLines, lines }) => `${100 * unseenLines / lines}%`;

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
    const href = addressOf(area);
    return h(
      `${href ? "a" : "div"}.${isFrame ? "frame" : `tile.${shadeOf(area)}`}`,
      {
        href,
        title: dotted(area.path, sizeOf(area)),
        // Hundreds of stops would trap the keyboard, and the list below has the same links.
        tabindex: href && -1,
        style: { left: `${left}%`, top: `${top}%`, width: `${width}%`, height: `${height}%` },
      },
      !isFrame && area.seen > 0 && area.unseenLines > 0 &&
        h("i.unseen", { style: { height: unseenShare(area) } }),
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
    h("span.key", "notes per 100 lines. Size is lines of code."),
  );
}
