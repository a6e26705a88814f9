/** Recall and precision of outlines: `scripts/deno run -A bench/symbols.ts TYPESCRIPT_REPOSITORY...`. Fails under 99%. */
import { outlineMany, type SourceFile } from "../src/symbols/mod.ts";
import { installedDjango } from "./support/django.ts";
import { type Oracle, pythonOracle, typescriptOracle } from "./symbols/oracles.ts";
import { percent, sourcesIn, without } from "./symbols/support.ts";

async function compare(title: string, files: SourceFile[], oracle: Oracle): Promise<void> {
  const outlines = await outlineMany(files, { fingerprints: false });
  const found = outlines.flatMap(({ symbols }, i) =>
    symbols.filter(({ secondary }) => !secondary).map(({ kind, name }) => `${files[i].path}: ${kind} ${name}`)
  );
  const expected = (await oracle(files.map(({ path }) => path)))
    .flatMap((symbols, i) => symbols.map((symbol) => `${files[i].path}: ${symbol}`));
  const missed = without(expected, found);
  const extra = without(found, expected);
  const right = found.length - extra.length;
  console.log(`${title}: ${files.length} files, ${outlines.filter(({ broken }) => broken).length} beyond the grammar`);
  console.log(`  recall ${percent(right, expected.length)}, precision ${percent(right, found.length)}`);
  for (const symbol of missed.slice(0, 15)) console.log(`  missed ${symbol}`);
  for (const symbol of extra.slice(0, 15)) console.log(`  extra ${symbol}`);
  if (!(right >= 0.99 * Math.max(expected.length, found.length, 1))) Deno.exitCode = 1;
}

await compare("Django", sourcesIn(installedDjango(), ["python"]), pythonOracle);
for (const folder of Deno.args) await compare(folder, sourcesIn(folder, ["typescript", "tsx"]), typescriptOracle);
