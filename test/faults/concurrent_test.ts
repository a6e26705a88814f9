import assert from "node:assert/strict";
import { Client } from "../support/lsp.ts";
import { kilnRepo } from "../support/dreams.ts";
import { ADDED, busyRepo, claims, KEPT, WRITERS } from "./work.ts";

const numbered = (word, count) => Array.from({ length: count }, (_, at) => `${word} ${at}.`);

Deno.test("twenty processes that record on one file at once leave twenty notes", async () => {
  using repo = kilnRepo();
  repo.alwaysSpawns = true;
  const texts = numbered("Fact", 20);
  await Promise.all(texts.map((text) => repo.json("record", "kiln.mjs::cool", text)));
  assert.deepEqual(claims(repo), texts.sort());
  const { discoveries } = await repo.json("list");
  assert.deepEqual(discoveries.map(({ freshness }) => freshness), texts.map(() => "fresh"));
});

Deno.test("every writer twice over, beside a live server that writes too, loses and doubles no note", async () => {
  using repo = await busyRepo();
  repo.alwaysSpawns = true;
  await using client = await Client.start(repo);
  await client.open("kiln.mjs");
  const typed = numbered("Typed", 6);
  const at = { uri: client.uri("kiln.mjs"), position: { line: 1, character: 3 } };
  await Promise.all([
    ...[...Object.values(WRITERS), ...Object.values(WRITERS)].map((args) => repo.json(...args)),
    ...typed.map((text) => client.run("shadow.record", { ...at, text })),
    ...["shadow.update", "shadow.meditate", "shadow.reconcile"].map((command) => client.run(command)),
  ]);
  assert.deepEqual(claims(repo), [...KEPT, ...Object.values(ADDED).flat(), ...typed].sort());
  const shown = [...typed, "Dreamt of fire.", "All count in Celsius.", "Stacks the heaviest"];
  await client.diagnostics(
    "kiln.mjs",
    (all) => shown.every((text) => all.some(({ message }) => message.includes(text))),
  );
  assert.equal((await repo.run(["check"])).code, 0);
});
