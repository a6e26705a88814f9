/**
 * Resolved calls against a language's own tools: `bench/uses.ts LANGUAGE FOLDER [MOST_CALLS] [--list]`, where LANGUAGE
 * is typescript, python (with jedi installed for `$PYTHON`), go or java. `--list` prints each disagreement.
 */
import { callsIn } from "../src/code/uses/mod.ts";
import { isImported, printTarget, type Use } from "../src/code/uses/types.ts";
import { openProject } from "../src/notes/project.ts";
import { Shadow } from "../src/store/shadow.ts";
import { percent, sourcesIn } from "./symbols/support.ts";
import { ORACLES, type Place } from "./uses/oracles.ts";

const [language, folder, most = "1000000"] = Deno.args.filter((each) => each !== "--list");
const root = Deno.realPathSync(folder);
const { grammars, ask } = ORACLES[language];
const project = await openProject(Shadow.around(root, root));
const calls = await ask(root, sourcesIn(root, grammars).map(({ path }) => path), Number(most));

const fileOf = (path: string): string | null =>
  path.startsWith(`${root}/`) && !path.includes("/node_modules/") ? path.slice(root.length + 1) : null;

/** The symbol whose name is at a place. A definition that is no symbol, such as a local, can have no notes. */
async function anchorOf([path, line, name]: Place): Promise<string | null> {
  const file = fileOf(path);
  const symbols = file ? (await project.sources.get(file)?.outline())?.symbols : undefined;
  const symbol = symbols?.findLast(({ name: full, nameRange }) =>
    nameRange.start.line === line && (!name || `.${full}`.endsWith(`.${name}`))
  );
  return symbol ? `${file}::${symbol.name}` : null;
}

const tally = () => ({ calls: 0, found: 0 });
const recalls = { "imported functions and classes": tally(), "those of the same file": tally(), "methods": tally() };
const precisions = { "all that lead into the repository": tally(), "methods": tally(), "those that leave it": tally() };

for (const [path, here] of Map.groupBy(calls, ({ path }) => path)) {
  const file = fileOf(path)!;
  const uses = await callsIn(project, project.sources.get(file)!);
  const byPlace = new Map<string, Use>(uses.map((use) => [`${use.range.end.line} ${use.range.end.character}`, use]));
  for (
    const { line, end, definitions, alternatives = [] } of here.filter(({ definitions }) => definitions.length > 0)
  ) {
    const use = byPlace.get(`${line} ${end}`);
    const ours = use ? printTarget(use.target) : null;
    const anchors = await Promise.all([...definitions, ...alternatives].map(anchorOf));
    const leaves = [...definitions, ...alternatives].some(([path]) => fileOf(path) === null);
    const isRight = use !== undefined && (isImported(use.target) ? leaves : anchors.includes(ours));
    const count = (row: { calls: number; found: number }) => [row.calls++, row.found += Number(isRight)];
    const expected = anchors.slice(0, definitions.length).find(Boolean);
    const isMethod = expected?.split("::")[1].includes(".");
    const kind = isMethod
      ? "methods"
      : expected?.startsWith(`${file}::`)
      ? "those of the same file"
      : "imported functions and classes";
    if (expected) count(recalls[kind]);
    if (use) count(precisions[isImported(use.target) ? "those that leave it" : "all that lead into the repository"]);
    if (use && !isImported(use.target) && use.target.symbol.includes(".")) count(precisions.methods);
    if (Deno.args.includes("--list") && !isRight && (use || expected)) {
      console.log(
        `${use ? "wrong" : `missed ${kind}`} ${file}:${line + 1} ${ours ?? ""} for ${expected ?? definitions[0]}`,
      );
    }
  }
}
for (const [what, { found, calls }] of Object.entries(precisions)) {
  console.log(`Precision, ${what}: ${percent(found, calls)}`);
}
for (const [what, { found, calls }] of Object.entries(recalls)) {
  console.log(`Recall, ${what}: ${percent(found, calls)}`);
}
await project.close();
