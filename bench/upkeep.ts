/** `update` and `init` as whole processes, on Django. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { stampOf, statOf } from "../src/files.ts";
import { git } from "../src/git/run.ts";
import { openProject } from "../src/notes/project.ts";
import { update } from "../src/upkeep/update/mod.ts";
import { Shadow } from "../src/store/shadow.ts";
import { commitAll, djangoCopy, LARGE_FILE } from "./support/django.ts";
import { floor, inFloors, LAUNCHER, printRows, type Row, timeProcess } from "./support/measure.ts";

const USUAL_FILE = "django/utils/datastructures.py";
const LONG_HISTORY = 30_000;

interface UpdateRun {
  time: number;
  unit: number;
  parsed: number;
  /** With no outline cached, the other files that the edited file's stale notes name are parsed too. */
  parsedCold: number;
}

/** With a `scale`, also what `update` parses and takes in a repository of that many times the size. */
export async function measure(scale = 1): Promise<Row[]> {
  const usual = await measureUpdate(1, USUAL_FILE);
  const small = await measureUpdate(1, LARGE_FILE);
  const rows = [
    inFloors("`update` after a commit to one 300-line file, 35,000 notes", usual.time, usual.unit, 10),
    inFloors("`update` after a commit to one 2,000-line file", small.time, small.unit, 10),
  ];
  if (scale > 1) {
    const { time, unit, parsed, parsedCold } = await measureUpdate(scale, LARGE_FILE);
    rows.push({
      what: `Files that it parses, at ${scale} times the size`,
      measured: `${parsed} (${parsedCold} with no cache), in a run of ${time.toFixed(0)} ms, ${
        (time / unit).toFixed(1)
      } floors`,
      target: `${small.parsed} (${small.parsedCold}), as at the first size`,
      met: parsed <= small.parsed,
    });
  }
  using copy = await djangoCopy({ notes: 0 });
  rows.push(await measureInit("`init`", copy.root));
  await lengthenHistory(copy.root);
  rows.push(await measureInit(`\`init\`, with ${LONG_HISTORY.toLocaleString("en")} commits`, copy.root));
  return rows;
}

async function measureUpdate(scale: number, file: string): Promise<UpdateRun> {
  using copy = await djangoCopy({ scale });
  const { root } = copy;
  const shadow = new Shadow(root);
  await update(await openProject(shadow));
  const before = (run: number) => commitEdit(root, file, run);
  const time = await timeProcess([LAUNCHER, "update"], { cwd: root, before });
  const unit = await floor();

  // Each text that is parsed leaves its outline in the cache.
  const outlines = join(shadow.cache.folder, "outlines");
  const entries = () =>
    new Set([...Deno.readDirSync(outlines)].map(({ name }) => stampOf(statOf(join(outlines, name)))));
  const countParsed = async (run: number) => {
    // An edited method would add the files that its notes happen to name, which differ between the two repositories.
    await commitEdit(root, file, run, { inMethod: false });
    const old = entries();
    await update(await openProject(new Shadow(root)));
    return entries().difference(old).size;
  };
  const parsed = await countParsed(100);
  for (const { name } of [...Deno.readDirSync(outlines)]) Deno.removeSync(join(outlines, name));
  return { time, unit, parsed, parsedCold: await countParsed(101) };
}

/** Commits what the last update wrote, and then a statement in one more method of a file, and a new function. */
async function commitEdit(root: string, file: string, run: number, { inMethod = true } = {}): Promise<void> {
  await git(root, ["commit", "-qa", "--allow-empty", "--no-verify", "-m", "Update the shadow"]);
  const path = join(root, file);
  const edited = Deno.readTextFileSync(path).replace(
    /^ {4}def \w+\(self\):\n(?! +edited)/m,
    inMethod ? "$&        edited = True\n" : "$&",
  );
  Deno.writeTextFileSync(path, `${edited}\n\ndef added_${run}():\n    return ${run}\n`);
  await commitAll(root, "Edit one file");
}

/** From nothing each time: no shadow and no cache. */
async function measureInit(what: string, root: string): Promise<Row> {
  const folders = [join(root, ".shadow"), new Shadow(root).cache.folder];
  const before = () =>
    folders.filter((folder) => existsSync(folder)).forEach((folder) => Deno.removeSync(folder, { recursive: true }));
  return inFloors(what, await timeProcess([LAUNCHER, "init"], { cwd: root, before, runs: 5 }), await floor(), 75);
}

/** Each commit rewrites one small file, deep in the tree. */
async function lengthenHistory(root: string): Promise<void> {
  const data = (text: string) => `data ${text.length}\n${text}\n`;
  const now = Math.floor(Date.now() / 1000);
  const commits = Array.from(
    { length: LONG_HISTORY },
    (_, count) =>
      `commit refs/heads/main\ncommitter Bench <bench@example.invalid> ${now} +0000\n${data("Count")}` +
      `${count === 0 ? "from refs/heads/main^0\n" : ""}M 644 inline django/db/models/count.py\n${
        data(`COUNT = ${count}\n`)
      }`,
  );
  await git(root, ["fast-import", "--quiet"], { stdin: commits.join("") });
  await git(root, ["restore", "--source=HEAD", "--staged", "--worktree", "django"]);
}

if (import.meta.main) printRows(await measure(Number(Deno.args[0] ?? 1)));
