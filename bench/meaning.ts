/** What search by meaning costs, where `shadow-ls setup search` has been run: `bench/meaning.ts [SIZE...]`. */
import { openProject } from "../src/notes/project.ts";
import { installedModel } from "../src/search/meaning/model.ts";
import { Vectors } from "../src/search/meaning/vectors.ts";
import { Shadow } from "../src/store/shadow.ts";
import { hay, plant } from "./needles/haystack.ts";
import { djangoCopy } from "./support/django.ts";
import { LAUNCHER, printRows, timeProcess } from "./support/measure.ts";

const QUERY = "a form loses what was typed after an error";
const model = installedModel();

for (const size of Deno.args.length > 0 ? Deno.args.map(Number) : [2500, 35_000]) {
  using copy = await djangoCopy({ notes: 0 });
  const cwd = copy.root;
  await plant(await openProject(new Shadow(cwd)), await hay(cwd, size));
  const timeQuery = (env = {}) => timeProcess([LAUNCHER, "search", QUERY], { cwd, env, prints: /20 of \d+ shown/ });
  const byWords = await timeQuery({ XDG_DATA_HOME: `${cwd}/none` });
  const reading = await timeProcess([LAUNCHER, "setup", "search"], { cwd, runs: 1, warmUps: 0 });
  const byMeaning = await timeQuery();
  const { size: bytes } = Deno.statSync(new Vectors(new Shadow(cwd), model).path);
  printRows([
    { what: `${size} notes: first indexing`, measured: `${(reading / 1000).toFixed(0)} s` },
    { what: `${size} notes: vectors on disk`, measured: `${(bytes / 1e6).toFixed(1)} MB` },
    { what: `${size} notes: \`search\`, by words`, measured: `${byWords.toFixed(0)} ms` },
    {
      what: `${size} notes: \`search\`, with meaning`,
      measured: `${byMeaning.toFixed(0)} ms`,
      target: "1000 ms",
      met: byMeaning < 1000,
    },
  ]);
}
