/** Run by `npm run test:vscode`. Its name keeps it out of `npm test`. */
import assert from "node:assert/strict";
import { testWith } from "../support/programs.ts";
import { LAUNCHER } from "../support/repo.ts";
import { exampleFor, holdDreams, stored } from "./example.ts";
import { VsCode } from "./vscode.ts";

const PROGRAMS = ["code-server", "chromium"];
const PROBLEM = ".markers-panel .monaco-list-row";

testWith(PROGRAMS, "VS Code shows, guards, records and dreams, and runs nothing before it is trusted", async (t) => {
  await using repo = await exampleFor();
  const letGo = holdDreams(repo);
  const plugins = [{ path: repo.path("house.ts") }];
  repo.write({
    "house.ts": 'export default { name: "house", beforeRecord: (note) => ({ ...note, text: `House: ${note.text}` }) };',
    ".shadow/_config.json": '{ "severity": { "bug": "error" } }',
    // Nested under one key, they get past VS Code's own restriction.
    ".vscode/settings.json": JSON.stringify({
      "shadow": { plugins, path: "/bin/false" },
      "shadow.severity": { security: "error" },
    }),
  });
  repo.commit();
  await using code = await VsCode.open(repo);
  const { keyboard } = code.page;
  // Each step builds on the last.
  const step = async (name, run) => assert.ok(await t.step(name, run));

  await step("notes are problems, lenses and hover text, under the repository's settings", async () => {
    await code.sees(".statusbar-item", "Restricted Mode");
    await code.command("Problems: Focus on Problems View");
    await code.goTo("src/vouchers.js", 8, 18);
    await code.sees(`${PROBLEM}:has(.codicon-error)`, "The check digit takes no secret");
    await code.goTo("src/rides.js", 16, 4);
    await code.sees(`${PROBLEM}:has(.codicon-error)`, "At a full station it throws");
    await code.sees(".codelens-decoration", /2\snotes/);
    await code.command("Show or Focus Hover");
    await code.sees(".monaco-hover", /Shadow\sRides\.finish/);
    await keyboard.press("Escape");
  });

  await step("an edit to guarded code is warned of, until a code action dismisses that", async () => {
    await code.goTo("src/rides.js", 24, 27);
    await keyboard.type(" * 2");
    await code.sees(PROBLEM, "You are changing Rides.finish");
    await code.act("Dismiss the edit guard");
    await code.loses(PROBLEM, "You are changing Rides.finish");
    await code.command("File: Revert File");
  });

  await step("the input box records a note, which an untrusted plugin does not see", async () => {
    await code.goTo("src/fares.js", 8, 3);
    await code.command("Shadow: Record a Note");
    await code.answer("+bug It is negative when the clock goes back.");
    await code.sees(".codelens-decoration", /1\snote:\s1\sbug/);
    const { symbol, labels, text } = await stored(repo, /negative/);
    assert.deepEqual([symbol, labels, text], ["minutesBetween", ["bug"], "It is negative when the clock goes back."]);
  });

  await step("an empty answer opens a draft, and saving files it", async () => {
    await code.goTo("src/fares.js", 1, 15);
    await code.command("Shadow: Record a Note");
    await code.answer("");
    await code.sees(".view-line", /About:\ssrc\/fares\.js::UNLOCK_CENTS/);
    await keyboard.insertText("Members never pay this.");
    await keyboard.press("Control+s");
    assert.equal((await stored(repo, /^Members never pay this\.$/)).symbol, "UNLOCK_CENTS");
  });

  await step("a dream waits for trust, and so does the workspace's plugin", async () => {
    await code.goTo("src/station.js", 32, 3);
    await code.command("Shadow: Dream About This Symbol");
    await code.says("trust the workspace first");
    assert.deepEqual((await repo.json("dream", "list")).dreams, []);
    await code.page.getByRole("button", { name: "Manage Trust" }).click();
    await (await code.sees(".workspace-trust-editor .monaco-button", /^Trust(?! Parent)/)).click();
    await code.loses(".statusbar-item", "Restricted Mode");
    await keyboard.press("Escape");
    await code.goTo("src/station.js", 19, 5);
    await code.command("Shadow: Record a Note");
    await code.answer("It takes the same bike twice.");
    assert.equal((await stored(repo, /same bike/)).text, "House: It takes the same bike twice.");
  });

  await step("the status item follows a dream, whose notes appear as they land", async () => {
    await code.goTo("src/station.js", 32, 3);
    await code.command("Shadow: Dream About This Symbol");
    await (await code.sees(".statusbar-item", "Dreaming: ")).click();
    await code.pick("Show Dream Status");
    await code.says("Dreaming with mutate for");
    letGo();
    await code.says("Dreams: ");
    await code.loses(".statusbar-item", "Dreaming");
    await code.goTo("src/station.js", 32, 30);
    await code.command("Show or Focus Hover");
    await code.sees(".monaco-hover", /tests still pass[^]*shadow\s*\(?tech-debt/);
  });
});

testWith(PROGRAMS, "VS Code names a missing program, and starts once the setting is corrected", async () => {
  await using repo = await exampleFor();
  await using code = await VsCode.open(repo, { "shadow.path": "nowhere" });
  await code.says("nowhere does not start");
  await code.goTo("src/rides.js", 16, 4);
  await code.command("Preferences: Open User Settings (JSON)");
  await (await code.sees(".view-line span span", /^"nowhere"$/)).dblclick();
  await code.page.keyboard.insertText(LAUNCHER);
  await code.page.keyboard.press("Control+s");
  await code.sees(".codelens-decoration", /2\snotes/);
});
