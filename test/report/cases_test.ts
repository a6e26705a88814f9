import assert from "node:assert/strict";
import { commitOnto, frogDream, KILN, kilnRepo } from "../support/dreams.ts";
import { Repo } from "../support/repo.ts";
import { addressIs, panelOf, testPages, texts } from "./browser.ts";

const about = (text, more) => ({ discoveries: [{ anchor: "kiln.mjs::cool", text, ...more }] });

testPages("The pages of small projects", async (reportOf) => {
  for (const each of [nothing, damagedArchive, skips, longAndSmall, lives]) await each(reportOf);
});

async function nothing(reportOf) {
  using repo = Repo.create({}, { git: false });
  const { visit } = await reportOf(repo);
  assert.equal(repo.exists(".shadow"), false);
  await visit("a folder with no shadow and no git says what to do", async (page) => {
    for (const key of "j/k3") await page.keyboard.press(key);
    assert.equal(await page.locator("section:has(.empty)").count(), 5);
    assert.match(await page.textContent("#attention"), /No notes yet\. Add one with shadow-ls record/);
  });
}

async function damagedArchive(reportOf) {
  using repo = kilnRepo();
  const broken = frogDream(repo, "broken", about("It can go below zero.", { labels: ["security"] }));
  const long = frogDream(repo, "long", about("It takes off 100."));
  await repo.json("reconcile");
  const again = frogDream(repo, "again", about("It takes off 100."));
  const unknown = frogDream(repo, "unknown");
  await repo.json("reconcile");
  repo.write({
    [`${broken.folder}/manifest.json`]: "{",
    [`${unknown.folder}/manifest.json`]: "{",
    [`${long.folder}/patch.diff`]: "+generated\n".repeat(20_000),
  });
  const { visit, written } = await reportOf(repo);
  const warning = /1 dream with security notes and of 1 dream whose manifest cannot be read/;
  assert.match(written.stderr, warning);
  await visit("a damaged archive costs only the damaged parts, and still warns of exploits", async (page) => {
    assert.match(await page.textContent("#top"), warning);
    await page.locator(".results").getByText("below zero").click();
    assert.match(await (await panelOf(page, "below zero")).textContent(), /\+1;.*is not valid JSON/);
  });
  await visit("a long patch is cut, and each dream that found a note lists it", async (page) => {
    const panel = await panelOf(page, "long");
    assert.deepEqual(await texts(panel, ".notice"), ["Only the first 100,000 characters of patch.diff are shown."]);
    assert.deepEqual(await texts(panel, ".row .claim"), ["It takes off 100."]);
    await page.evaluate((id) => location.hash = `dream/${id}`, again.id);
    assert.deepEqual(await texts(await panelOf(page, "again"), ".row .claim"), ["It takes off 100."]);
  }, { hash: `#dream/${long.id}` });
}

async function skips(reportOf) {
  using repo = kilnRepo();
  const ours = (targets, skipped) => ({
    shadow_ls: { version: 1, base: "", start: "", agent: "command", targets, skipped },
  });
  const [cool, plan, turn] = ["kiln.mjs::cool", `${"far/".repeat(60)}ramp.mjs::plan`, "dial.mjs::turn"];
  const reason = "No test. ".repeat(60);
  frogDream(repo, "first", ours([turn], [cool, plan, turn].map((target) => ({ target, reason }))));
  frogDream(repo, "second", ours([cool], []));
  const { visit } = await reportOf(repo);
  await visit("a target counts as skipped until a later dream reaches it, and nothing of it is cut", async (page) => {
    assert.deepEqual(await texts(page, ".row:has(.reason) .place"), [plan, turn]);
    const cut = await page.$$eval(
      ".place, .reason",
      (all) => all.filter((each) => each.scrollHeight > each.clientHeight),
    );
    assert.equal(cut.length, 0);
  }, { viewport: { width: 360, height: 700 } });
}

async function longAndSmall(reportOf) {
  const small = Object.fromEntries([..."abcdefghi"].map((name) => [`${name}.mjs`, "export const one = 1;\n"]));
  using repo = kilnRepo({ ...small, "lib/top.mjs": KILN, "lib/deep/a.mjs": KILN, "lib/deep/b.mjs": KILN.repeat(3) });
  await repo.json("record", "lib/deep/a.mjs::cool", "It can go below zero.");
  await repo.json("record", "i.mjs", "It is tiny.");
  const { visit } = await reportOf(repo);
  await visit(
    "a folder is hatched for the share that nobody has looked at, and a small file is reached",
    async (page) => {
      assert.equal(await page.locator(".tile .unseen").evaluate(({ style }) => style.height), "75%");
      await page.locator(".contents .more").press("Enter");
      assert.equal(await page.locator(".contents li:nth-child(7) .row:focus").count(), 1);
      await page.locator(".contents a", { hasText: "i.mjs" }).click();
      assert.deepEqual(await texts(page, ".results .claim"), ["It is tiny."]);
    },
  );
}

async function lives(reportOf) {
  using repo = kilnRepo({ "ramp.mjs": "export function plan(steps) {\n  return steps.toSorted();\n}\n" });
  const record = async (text, ...flags) => (await repo.json("record", "kiln.mjs::cool", text, ...flags)).id;
  const moved = await record("It gives `` `a`  b `` for a lone ` sign.");
  await repo.json("move", moved, "kiln.mjs");
  const { id: between } = (await repo.json("show", "kiln.mjs")).discoveries[0];
  await repo.json("move", between, "ramp.mjs::plan");
  await repo.json("resolve", await record("It once skipped a step.", "--label", "bug"));
  await repo.json("accept", await record("It rounds down.", "--label", "bug"), "--reason", "Nobody minds.");
  const open = await record("Anyone can freeze the kiln.", "--label", "security");
  repo.commit("Add notes");
  const branch = `shadow-fix/${open}`;
  commitOnto(repo, `refs/heads/${branch}`, repo.git("rev-parse", "HEAD"), { "kiln.mjs": `${KILN}// Mended.\n` });
  const { visit, written } = await reportOf(repo);
  assert.match(written.stderr, /the probes of 1 security note;/);

  await visit("a link outlives the moves of its note, and code spans keep what is in them", async (page) => {
    const panel = await panelOf(page, "for a lone ` sign.");
    assert.deepEqual(await panel.locator("h2 code").allInnerTexts(), ["`a`  b"]);
    assert.equal(await panel.locator(".head .place").textContent(), "ramp.mjs::plan");
    assert.match(await panel.locator("dl").textContent(), /recorded by \w.* on \d{4}-\d\d-\d\d/);
    await addressIs(page, `#note/${(await repo.json("show", "ramp.mjs")).discoveries[0].id}`);
  }, { hash: `#note/${between}` });

  await visit("fixed and accepted notes say so, and a fix that is ready shows its patch", async (page) => {
    assert.deepEqual(await texts(page, ".figure b"), ["1", "0", "0", "0"]);
    assert.doesNotMatch(await page.textContent("main"), /refuted/i);
    for (const status of ["fixed", "accepted"]) {
      await page.selectOption("[name=status]", status);
      assert.deepEqual(await texts(page, ".results .tag"), ["bug", status]);
    }
    await page.locator('[id="attention/fixes"] + .card a').click();
    const panel = await panelOf(page, "Anyone can freeze the kiln.");
    assert.deepEqual(await texts(panel, ".added"), ["+// Mended."]);
    assert.deepEqual((await texts(panel, ".steps code")).slice(0, 2), [
      `shadow-ls fix apply ${open}`,
      `git merge ${branch}`,
    ]);
  });
}
