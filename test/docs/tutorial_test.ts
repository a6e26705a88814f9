import assert from "node:assert/strict";
import { follow, shell } from "../support/guide.ts";
import { publishedRepo, succeed } from "../support/package.ts";
import { CHECKOUT, Repo } from "../support/repo.ts";

Deno.test("the tutorial goes from install to a merged fix", async () => {
  using clone = await publishedRepo();
  const prefix = `${clone.base}/npm`;
  const npm = { npm_config_prefix: prefix, npm_config_prefer_offline: "true", npm_config_audit: "false" };
  const person = { GIT_CONFIG_PARAMETERS: "'user.name=Test' 'user.email=test@example.invalid'" };
  const env = { ...clone.env, ...npm, ...person, PATH: `${prefix}/bin:${Deno.env.get("PATH")}` };
  await follow("tutorial.md", clone.root, env);
  const { output } = await shell("git status --short; git log -1 --format=%s", `${clone.base}/bike-hire`, env);
  assert.equal(output, "Fix vouchers whose campaign has a hyphen\n");
});

Deno.test("npm start shows a note, a warning on a caller, an undone fix and a dream", async () => {
  using repo = Repo.create();
  const output = await succeed("npm", ["start"], { cwd: CHECKOUT, env: { ...repo.env, TOUR_TIME: "2m" } });
  const [, note, caller, undone, dream] = output.split(/^\d\. /m);
  assert.match(note, /\[bug\] At a full station/);
  assert.match(caller, /^src\/kiosk.js:.* You are calling Rides.finish, which has a bug note: .*\[call-guard \w+\]/m);
  assert.match(undone, /^src\/fares.js:.* This undoes the fix \w{7} .*\[regression\]/m);
  assert.match(dream, /\[verified, tech-debt\]/);
});
