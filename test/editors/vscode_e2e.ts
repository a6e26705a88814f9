/** Run by `npm run test:vscode`. Its name keeps it out of `npm test`. */
import assert from "node:assert/strict";
import { testWith, until } from "../support/programs.ts";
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
    "house.ts": `export default {
      name: "house",
      beforeRecord: (note) => ({ ...note, text: "House: " + note.text }),
      commands: { greet: { description: "Says hello", run: () => ({ message: "Hello from the house." }) } },
    };`,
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
    // The language's own server may still be starting.
    const hover = await until("both hovers", async () => {
      await keyboard.press("Escape");
      await code.command("Show or Focus Hover");
      const text = await (await code.sees(".monaco-hover", /Shadow\sRides\.finish/)).innerText();
      return /\(method\)\sRides\.finish[^]*Shadow\sRides\.finish/.test(text) && text;
    });
    assert.equal(hover.match(/full station it throws after/g).length, 1, hover);
    await keyboard.press("Escape");
  });

  await step("an edit to guarded code is warned of, until a code action dismisses that", async () => {
    await code.goTo("src/rides.js", 24, 27);
    await keyboard.type(" * 2");
    await code.sees(PROBLEM, "You are changing Rides.finish");
    await code.act("Dismiss the edit guard");
    await code.loses(PROBLEM, "You are changing Rides.finish");
    for (const _ of " * 2") await keyboard.press("Backspace");
  });

  await step("the input box records a note, which an untrusted plugin does not see", async () => {
    await code.goTo("src/fares.js", 8, 3);
    await code.command("Shadow: Record a Note");
    await code.answer("Record a note on src/fares.js::minutesBetween", "+bug It is negative when the clock goes back.");
    await code.sees(".codelens-decoration", /1\snote:\s1\sbug/);
    const { symbol, labels, text } = await stored(repo, /negative/);
    assert.deepEqual([symbol, labels, text], ["minutesBetween", ["bug"], "It is negative when the clock goes back."]);
  });

  await step("an empty answer opens a draft, which its note follows", async () => {
    await code.goTo("src/fares.js", 1, 15);
    await code.command("Shadow: Record a Note");
    await code.answer("UNLOCK_CENTS", "");
    await code.sees(".view-line", /About:\ssrc\/fares\.js::UNLOCK_CENTS/);
    await keyboard.insertText("Members nev");
    await stored(repo, /^Members nev$/);
    await keyboard.press("Shift+Home");
    await keyboard.press("Backspace");
    await code.says("its note is gone: Members nev");
    await keyboard.insertText("Members never pay this.");
    assert.equal((await stored(repo, /^Members never pay this\.$/)).symbol, "UNLOCK_CENTS");
  });

  await step("forget names its note in a list, and can be undone; refute asks why", async () => {
    await code.goTo("src/fares.js", 1, 15);
    await code.command("Shadow: Forget a Note");
    await code.sees(".quick-input-title", "forget this note?");
    await code.pick("Members never pay this.");
    await code.press("Undo");
    await code.says('Took back "forget"');
    await code.goTo("src/fares.js", 1, 15);
    await code.command("Shadow: Refute a Note");
    await code.answer('Why refute "Members never', "They do.");
    await code.says("Refuted: Members");
    await code.command("Show or Focus Hover");
    await code.sees(".monaco-hover:has(del)", /Refuted:\sMembers[^]*They do\./);
    await keyboard.press("Escape");
  });

  await step("an untitled tab takes no note, and the report opens in the browser", async () => {
    await code.command("File: New Untitled Text File");
    await code.command("Shadow: Record a Note");
    await code.says("This needs a source file");
    const opened = code.page.waitForEvent("popup");
    await code.command("Shadow: Open the Report");
    const report = await opened;
    await report.getByText("At a full station").first().waitFor();
    await report.close();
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
    await code.answer("src/station.js::Station", "It takes the same bike twice.");
    assert.equal((await stored(repo, /same bike/)).text, "House: It takes the same bike twice.");
    await code.command("Shadow: Run a Plugin's Command");
    await code.pick("house.greet: Says hello");
    await code.says("Hello from the house.");
  });

  await step("the status item follows a dream, whose notes appear as they land", async () => {
    await code.goTo("src/station.js", 32, 3);
    await code.command("Shadow: Dream About This Symbol");
    await (await code.sees(".statusbar-item", "Dreaming: ")).click();
    await code.pick("Show Dream Status");
    await code.says("Dreaming with mutate for");
    await code.killServer();
    await code.sees(".statusbar-item", /Dreaming: (?!.*;)/);
    letGo();
    await code.says("Dreams: ");
    await code.loses(".statusbar-item", "Dreaming");
    await code.goTo("src/station.js", 32, 30);
    await code.command("Show or Focus Hover");
    await code.sees(".monaco-hover", /tests still pass[^]*shadow\s*\(?tech-debt/);
  });
});

testWith(PROGRAMS, "VS Code has one message for a program that does not start, until that is cured", async () => {
  await using repo = await exampleFor();
  // A clone in which `npm install` was not run.
  const launcher = repo.path("../clone/bin/shadow-ls");
  repo.write({ "../clone/bin/shadow-ls": Deno.readTextFileSync(LAUNCHER), "../clone/package.json": "{}" });
  Deno.chmodSync(launcher, 0o755);
  await using code = await VsCode.open(repo, { "shadow.path": "nowhere" });
  await code.says("nowhere does not start");
  await code.goTo("src/rides.js", 16, 4);
  await code.command("Notifications: Clear All Notifications");
  await code.command("Shadow: Record a Note");
  await code.says("nowhere does not start");
  await code.press("Open the Setting");
  const setting = await code.sees('.setting-item-contents[data-key="shadow.path"] input');
  await setting.fill(launcher);
  await code.says("run 'npm install' in");
  await code.page.keyboard.press("Escape");
  await code.command("Shadow: Dream About the Project");
  await code.sees(".notification-list-item .monaco-button", "Run npm install");
  assert.equal((await code.messages()).length, 1);

  Deno.removeSync(launcher);
  Deno.symlinkSync(LAUNCHER, launcher);
  await code.press("Run npm install");
  await code.goTo("src/rides.js", 16, 4);
  await code.sees(".codelens-decoration", /2\snotes/);
  assert.ok(repo.exists("../clone/package-lock.json"));
});
