import assert from "node:assert/strict";
import { testWith, until } from "../support/programs.ts";
import { holdDreams, notesOf, OWN_SERVER, settledOn, stored, workplaceFor } from "./example.ts";
import { Terminal } from "./terminal.ts";

const test = (name, fn) => testWith(["hx", "tmux", OWN_SERVER], `Helix ${name}`, fn);

/** Waits for the language's own server to load, since the end of its progress wipes Helix's one line of messages. */
async function helix(repo, place, { waits = true } = {}) {
  const log = "../helix.log";
  repo.write({ [log]: "" });
  const terminal = await Terminal.open(repo, ["hx", "-v", "--log", repo.path(log), place], { columns: 180 });
  const loaded = new RegExp(`${OWN_SERVER} <- .*"kind":"end"`);
  if (waits) await until(`${OWN_SERVER} to load`, () => loaded.test(repo.read(log)));
  return terminal;
}

/** The entry of a menu that is selected, which Helix's own theme shows on white. */
async function selected(terminal) {
  const screen = await terminal.tmux("capture-pane", "-p", "-e");
  // deno-lint-ignore no-control-regex
  return /48;2;255;255;255m(?:\x1b\[[\d;]*m)* *([A-Z][^\x1b\n]+)/.exec(screen)?.[1].trim();
}

/** Opens the code actions, and goes down to the first that matches. Gives its title. */
async function select(terminal, pattern) {
  await terminal.type(" a");
  await terminal.sees(/Record a|Record this|Confirm|Refute|Move to/);
  const seen = [await until("the selected action", () => selected(terminal))];
  while (!pattern.test(seen.at(-1))) {
    await terminal.press("Down");
    const next = async () => (await selected(terminal)) !== seen.at(-1) && await selected(terminal);
    seen.push(await until(() => `an action after ${seen.join("; ")}`, next));
    assert.notEqual(seen.at(-1), seen[0], `No ${pattern} among ${seen.join("; ")}`);
  }
  return seen.at(-1);
}

async function act(terminal, pattern) {
  const title = await select(terminal, new RegExp(`${pattern.source}|^More from the shadow`));
  await terminal.press("Enter");
  if (pattern.test(title)) return;
  await terminal.sees(/^Open the code actions again/m);
  await select(terminal, pattern);
  await terminal.press("Enter");
}

async function insert(terminal, key, text) {
  await terminal.type(key + text);
  await terminal.sees(/ INS /);
  await terminal.press("Escape");
  await terminal.loses(/ INS /);
}

test("shows notes beside the code and in hover, and takes a correction", async () => {
  await using repo = await workplaceFor("helix");
  await using terminal = await helix(repo, "src/rides.js");
  await terminal.sees(/finish\(rider, station, now, voucher\) \{ +At a full station it throws/);
  await terminal.type("16ggll k");
  // Helix shows the hover of each server on a page of its own.
  if ((await terminal.sees(/Rides\.finish/)).includes(`[1/2] ${OWN_SERVER}`)) await terminal.press("M-n");
  await terminal.sees(/Rides\.finish[^]*At a full station[^]*verified/);
  await terminal.press("Escape");
  await terminal.loses(/Rides\.finish/);
  await act(terminal, /Mark as fixed: At a full/);
  await terminal.sees(/^Marked as fixed: At a full/m);
  assert.equal((await stored(repo, /^At a full/)).status, "refuted");
  await terminal.type("gg");
  await terminal.sees(/voucher\) \{ +Money stays/);

  await repo.json("record", "src/rides.js::Rides.start", "It takes no deposit.");
  await terminal.sees(/start\(rider, station, now\) \{ +It takes no deposit/);
});

test("warns of an edit to guarded code, until it is undone or dismissed", async () => {
  await using repo = await workplaceFor("helix");
  await using terminal = await helix(repo, "src/station.js:25");
  await terminal.sees(/shortfall\(\) \{ +Faulty bikes/);
  const guard = /this\.docks \/ 3\); +\S.*Faulty bikes/;
  await terminal.type("f2;r3gg");
  await terminal.sees(/^You edited Station\.shortfall: Faulty bikes/m);
  await terminal.sees(guard);
  await terminal.type("ugg");
  await terminal.sees(/this\.docks \/ 2\);$/m);
  await terminal.type("Ugg");
  await terminal.sees(guard);
  await terminal.type("25gg");
  await act(terminal, /Dismiss the edit guard/);
  await terminal.sees(/^Dismissed/m);
  await terminal.type("gg");
  await terminal.sees(/this\.docks \/ 3\);$/m);
});

test("has notes follow a rename and a move to a new file by the language's own server", async () => {
  await using repo = await workplaceFor("helix");
  await using terminal = await helix(repo, "src/vouchers.js:8:17");
  await terminal.sees(/The check digit/);
  await until("the language's own server", async () => {
    await select(terminal, /./);
    const screen = await terminal.screen();
    await terminal.press("Escape");
    await terminal.loses(/Record a note on/);
    return screen.includes("Move to a new file");
  });
  await terminal.type(" r");
  await terminal.sees(/^rename-to:redeem/m);
  await terminal.type("\x15discount\r");
  await terminal.sees(/^Moved 2 notes to discount\./m);
  await settledOn(repo, "src/vouchers.js::discount");

  await act(terminal, /^Move to a new file/);
  await terminal.sees(/^Moved 2 notes to src\/discount\.js::discount\./m);
  await settledOn(repo, "src/discount.js::discount");
  await terminal.command("open src/discount.js");
  await terminal.sees(/discount\(code, cents\) \{ +The check digit/);
});

test("records by draft, by comment and by command", async () => {
  await using repo = await workplaceFor("helix");
  await using terminal = await helix(repo, "src/fares.js:8");
  await terminal.sees(/Keep the cap|Money stays/);
  await act(terminal, /Record a bug in minutesBetween/);
  await terminal.sees(/About: src\/fares\.js::minutesBetween/);
  await insert(terminal, "i", "It is negative when the clock goes back.");
  await terminal.command("wq");
  await terminal.sees(/minutesBetween\(start, end\) \{ +It is negative/);
  assert.deepEqual((await stored(repo, /^It is negative when the clock goes back\.$/)).labels, ["bug"]);

  await terminal.type("3gg");
  await insert(terminal, "O", "// shadow: The app has its own copy.");
  await act(terminal, /Record this comment as a note on RIDE_CAP_CENTS/);
  await terminal.loses(/\/\/ shadow:/);
  assert.equal((await stored(repo, /own copy/)).symbol, "RIDE_CAP_CENTS");

  // An auto-save that is still due would wipe our message from the status line.
  await terminal.loses(/\[\+\]/);
  await terminal.type("gg");
  await terminal.command('lsp-workspace-command shadow.record "%{buffer_name}" %{cursor_line} "Members never pay."');
  await terminal.sees(/^Recorded a note on .*UNLOCK_CENTS/m);
  assert.equal((await stored(repo, /^Members never pay\.$/)).symbol, "UNLOCK_CENTS");
});

test("loses no draft when saving it ends the editor", async () => {
  await using repo = await workplaceFor("helix");
  await using terminal = await helix(repo, "src/fares.js:8");
  await terminal.sees(/Keep the cap|Money stays/);
  await act(terminal, /Record a note on minutesBetween/);
  await terminal.sees(/About: /);
  await insert(terminal, "i", "Times are in milliseconds.");
  await terminal.command("write-quit-all");
  await terminal.ended();
  assert.equal((await notesOf(repo)).filter(({ text }) => text === "Times are in milliseconds.").length, 1);
});

test("starts a dream that outlives its terminal; the next one shows its progress, its notes and a receipt", async () => {
  await using repo = await workplaceFor("helix");
  const letGo = holdDreams(repo);
  {
    await using first = await helix(repo, "src/station.js:32");
    await first.sees(/Faulty bikes/);
    await act(first, /Dream about this symbol, isFit/);
    await first.sees(/Dreaming/);
  }
  // This progress shows at once, before the other server's end wipes it.
  await using terminal = await helix(repo, "src/station.js:32", { waits: false });
  await terminal.sees(/Dreaming/);
  // Helix has one line for messages and progress, so a report can wipe the answer before it is seen.
  await until("the campaign's status", async () => {
    await terminal.command("lsp-workspace-command shadow.dreamStatus");
    await new Promise((resolve) => setTimeout(resolve, 500));
    return /^Dreaming with mutate for/m.test(await terminal.screen());
  });
  letGo();
  await terminal.sees(/>= LEAST_CHARGE; +.*Nothing checks/);
  await terminal.sees(/^Dreams: /m);
  await act(terminal, /Open the receipt/);
  await terminal.sees(/Receipt for `src\/station\.js::isFit`/);
});

test("cancels a dream with no argument, and keeps the last word of work that shows progress", async () => {
  await using repo = await workplaceFor("helix");
  holdDreams(repo);
  await using terminal = await helix(repo, "src/station.js");
  await terminal.sees(/Faulty bikes/);
  await terminal.command("lsp-workspace-command shadow.dream");
  await terminal.sees(/Dreaming/);
  await terminal.command("lsp-workspace-command shadow.dreamCancel");
  await terminal.sees(/^Dreams: .*ancelled/m);
  await terminal.command("lsp-workspace-command shadow.reconcile");
  await terminal.sees(/^(No|Found no|Nothing).*dream/im);
});
