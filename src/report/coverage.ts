/** Lays out the source files as a treemap: one map for each folder, two levels deep. */
import { hierarchy, treemap, treemapSquarify } from "d3-hierarchy";
import { statOf } from "../files.ts";
import { parseAnchor } from "../format/anchor.ts";
import type { Project } from "../notes/project.ts";
import { LIMITS } from "../limits.ts";
import { decode } from "../text.ts";
import type { Area, PageDream, PageNote, Tile } from "./data.ts";

/** The map's size on a wide screen, in pixels, and the room for a frame's name. */
const WIDTH = 800;
const HEIGHT = 500;
const CAPTION = 22;

interface Branch {
  area: Area;
  children: Map<string, Branch>;
}

export function coverageOf(project: Project, sources: string[], notes: PageNote[], dreams: PageDream[]): Area[] {
  const noted = Map.groupBy(notes.flatMap(({ files }) => files), (file) => file);
  const visited = new Set(dreams.flatMap(({ targets }) => targets.map((target) => parseAnchor(target).file)));
  const top = newBranch("");
  for (const file of sources) {
    const lines = linesIn(`${project.shadow.root}/${file}`);
    const count = noted.get(file)?.length ?? 0;
    // Nothing is to be learned about an empty file.
    if (lines === 0 && count === 0) continue;
    for (const { area } of pathTo(top, file)) {
      area.files++;
      area.lines += lines;
      area.notes += count;
      if (count > 0 || visited.has(file)) area.seen++;
      else area.unseenLines += lines;
    }
  }
  const branches = [withoutLoneFolders(top)];
  for (const { children } of branches) for (const child of children.values()) branches.push(child);
  const indexes = new Map(branches.map((branch, index) => [branch, index]));
  return branches.map((branch) => {
    if (branch.children.size === 0) return branch.area;
    const children = [...branch.children.values()].sort((a, b) => b.area.lines - a.area.lines);
    return { ...branch.area, tiles: tilesOf(branch, indexes), children: children.map((child) => indexes.get(child)!) };
  });
}

function newBranch(path: string): Branch {
  return { area: { path, lines: 0, files: 0, seen: 0, unseenLines: 0, notes: 0 }, children: new Map() };
}

/** The branches from the top down to a file, which are made where they are missing. */
function pathTo(top: Branch, file: string): Branch[] {
  const path = [top];
  for (const name of file.split("/")) {
    const { area, children } = path.at(-1)!;
    if (!children.has(name)) children.set(name, newBranch(area.path ? `${area.path}/${name}` : name));
    path.push(children.get(name)!);
  }
  return path;
}

/** A folder that holds only one folder would cost a click and show nothing. */
function withoutLoneFolders(branch: Branch): Branch {
  const [first] = branch.children.values();
  if (branch.children.size === 1 && first.children.size > 0) return withoutLoneFolders(first);
  for (const [name, child] of branch.children) branch.children.set(name, withoutLoneFolders(child));
  return branch;
}

/** A file that is too large to have symbols counts as empty. */
function linesIn(path: string): number {
  if ((statOf(path)?.size ?? Infinity) > LIMITS.sourceBytes) return 0;
  return decode(Deno.readFileSync(path)).match(/^.*\S/gm)?.length ?? 0;
}

function tilesOf(folder: Branch, indexes: Map<Branch, number>): Tile[] {
  // A frame needs room for its name, so a small folder stays one tile.
  const isRoomy = ({ area }: Branch) => area.lines > folder.area.lines / 60;
  const opened = new Set([folder, ...folder.children.values().filter(isRoomy)]);
  const childrenOf = (branch: Branch) => opened.has(branch) ? [...branch.children.values()] : [];
  const tree = hierarchy(folder, childrenOf)
    .sum((branch: Branch) => childrenOf(branch).length > 0 ? 0 : Math.max(branch.area.lines, 1))
    .sort((a, b) => b.data.area.lines - a.data.area.lines);
  const layout = treemap<Branch>().tile(treemapSquarify.ratio(1.2)).size([WIDTH, HEIGHT])
    .paddingInner(({ depth }) => depth === 0 ? 4 : 0)
    .paddingTop(({ depth }) => depth === 1 ? CAPTION : 0);
  const percent = (part: number, whole: number) => +(100 * part / whole).toFixed(2);
  const boxes = layout(tree).descendants().slice(1);
  return boxes.filter(({ x0, x1, y0, y1 }) => x1 - x0 >= 1 && y1 - y0 >= 1).map((box) => [
    indexes.get(box.data)!,
    percent(box.x0, WIDTH),
    percent(box.y0, HEIGHT),
    percent(box.x1 - box.x0, WIDTH),
    percent(box.y1 - box.y0, HEIGHT),
    box.children !== undefined,
  ]);
}
