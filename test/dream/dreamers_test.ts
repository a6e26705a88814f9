import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { NAMES } from "../../src/agents/table.ts";
import { BUILT_IN } from "../../src/dream/dreamers/traits.ts";
import { CHECKOUT } from "../support/repo.ts";

Deno.test("no code compares a name with a dreamer's or an agent's: it asks for their traits", () => {
  const name = `["'\`](?:${[...BUILT_IN.keys(), ...NAMES].join("|")})["'\`]`;
  // A constant that holds the name would hide a comparison, so that counts too.
  const comparison = new RegExp(`[!=]== ${name}|${name} [!=]==|(?:case |includes\\(|const \\w+ = )${name}`);
  const files = ["src", "packages/temporal"].flatMap((folder) =>
    readdirSync(`${CHECKOUT}/${folder}`, { recursive: true }).map((file) => `${folder}/${file}`)
  ).filter((file) => /\.[jt]s$/.test(file) && !file.includes("node_modules"));
  assert(files.includes("src/dream/campaign/request.ts"));
  assert.deepEqual(files.filter((file) => comparison.test(Deno.readTextFileSync(`${CHECKOUT}/${file}`))), []);
});
