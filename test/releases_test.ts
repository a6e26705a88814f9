/**
 * What users stored with a release must open whole in every later one. Each fixture was written by that release's own
 * commands, and is never edited: `earlier/` is the code when the notes were made, and `expected.json` what was listed.
 */
import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { CHECKOUT, Repo } from "./support/repo.ts";

for (const name of readdirSync(`${CHECKOUT}/test/fixtures`).filter((name) => name.startsWith("release-"))) {
  Deno.test(`the shadow of ${name} opens whole, with its ids, dreams and receipts`, async () => {
    const fixture = `${CHECKOUT}/test/fixtures/${name}`;
    const { discoveries, dreams, formerIds } = JSON.parse(Deno.readTextFileSync(`${fixture}/expected.json`));
    using repo = Repo.create();
    cpSync(`${fixture}/earlier`, repo.root, { recursive: true });
    repo.commit("Earlier");
    repo.git("rm", "-rq", ".");
    cpSync(`${fixture}/project`, repo.root, { recursive: true });
    repo.commit("Release");

    assert.partialDeepStrictEqual(await repo.json("list"), { discoveries, total: discoveries.length });
    assert.partialDeepStrictEqual(await repo.json("dream", "list"), { dreams });
    assert.equal((await repo.run(["check"])).code, 0);
    assert.equal(repo.git("status", "--porcelain"), "");

    const replayed = await repo.run(["verify"], { env: { SHADOW_LS_TRUST: "1" } });
    assert.equal(replayed.stdout.match(/held:/g)?.length, discoveries.filter(({ receipt }) => receipt).length);
    await repo.json("update");
    const texts = (notes) => notes.map(({ text }) => text).sort();
    assert.deepEqual(texts((await repo.json("list")).discoveries), texts(discoveries));
    for (const [former, id] of Object.entries(formerIds)) assert.equal((await repo.json("confirm", former)).id, id);
  });
}
