/**
 * The share of fingerprints that a formatter leaves as they were:
 * `scripts/deno run -A bench/symbols/formatters.ts FOLDER GRAMMAR[,GRAMMAR] FORMATTER [FLAG...]`.
 * The formatter is given the paths of copies, and must rewrite them in place.
 */
import { basename } from "node:path";
import { type Outline, outlineMany } from "../../src/symbols/mod.ts";
import { percent, sourcesIn, without } from "./support.ts";

const [folder, grammars, formatter, ...flags] = Deno.args;
const files = sourcesIn(folder, grammars.split(","));
const cwd = Deno.makeTempDirSync();
try {
  const copies = files.map(({ path }, i) => `${cwd}/${i}_${basename(path)}`);
  copies.forEach((path, i) => Deno.writeTextFileSync(path, files[i].text));
  new Deno.Command(formatter, { args: [...flags, ...copies], cwd }).outputSync();
  const formatted = copies.map((path) => ({ path, text: Deno.readTextFileSync(path) }));
  // Files that it left alone would flatter the result.
  const changed = [...files.keys()].filter((i) => files[i].text !== formatted[i].text);
  const list = (outlines: Outline[]) =>
    outlines.flatMap(({ symbols }, i) =>
      symbols.map((each) => `${files[changed[i]].path}::${each.name} ${each.fingerprint}`)
    );
  const before = list(await outlineMany(changed.map((i) => files[i])));
  const lost = without(before, list(await outlineMany(changed.map((i) => formatted[i]))));
  console.log(
    `${changed.length} of ${files.length} files rewritten; unchanged: ${
      percent(before.length - lost.length, before.length)
    }`,
  );
  for (const symbol of lost.slice(0, 10)) console.log(`  changed ${symbol}`);
} finally {
  Deno.removeSync(cwd, { recursive: true });
}
