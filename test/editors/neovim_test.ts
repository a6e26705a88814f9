import assert from "node:assert/strict";
import { testWith } from "../support/programs.ts";
import { holdDreams, notesOf, OWN_SERVER, settledOn, stored, workplaceFor } from "./example.ts";
import { Neovim } from "./neovim.ts";
import { Terminal } from "./terminal.ts";

const test = (name, fn) => testWith(["nvim", OWN_SERVER], `Neovim ${name}`, fn);

test("shows notes on the symbol's name, in hover, and in the quickfix list", async () => {
  await using repo = await workplaceFor("neovim");
  await using nvim = new Neovim(repo, "src/rides.js");
  const bug = (await nvim.shows("bug", "note")).find(({ code }) => code === "bug");
  assert.deepEqual([bug.lnum, bug.col, bug.end_col, bug.severity, bug.source], [15, 2, 8, 2, "shadow"]);
  assert.match(bug.message, /^At a full station .* \(verified, interaction\)$/);
  await nvim.find("finish");
  assert.match(await nvim.hover(), /At a full station[^]*Money stays in whole cents/);

  await nvim.command("Shadow open");
  await nvim.isIn(/\.shadow\/src\/rides\.js\.md$/);
  assert.equal(await nvim.lua("return vim.fn.getline('.')"), "### `Rides.finish`");
  await nvim.keys("<C-]>");
  await nvim.isIn(/project\/src\/rides\.js$/);

  await nvim.command("Shadow search check digit");
  const [first] = await nvim.until("vim.fn.getqflist()", (items) => items.length > 0);
  assert.match(first.text, /The check digit/);
  assert.deepEqual([await nvim.lua(`return vim.fn.bufname(${first.bufnr})`), first.lnum], ["src/vouchers.js", 8]);
});

test("lists the notes to review, and takes a verdict back", async () => {
  await using repo = await workplaceFor("neovim");
  const { id } = await repo.json("record", "src/fares.js::fareFor", "It is new.", "--source", "exploration");
  await using nvim = new Neovim(repo, "src/fares.js");
  await nvim.command("Shadow review");
  const items = await nvim.until("vim.fn.getqflist()", (items) => items.length > 0);
  const { bufnr, lnum } = items.find(({ text }) => text === "[new] It is new.");
  assert.equal(await nvim.lua(`return vim.fn.bufname(${bufnr})`), "src/fares.js");
  assert.match(repo.read("src/fares.js").split("\n")[lnum - 1], /function fareFor/);
  await repo.json("forget", id);
  await nvim.command("Shadow undo");
  await nvim.says(/Took back "forget"/);
  assert.equal((await stored(repo, /It is new/)).id, id);
});

test("shows a shell's notes at once, in an oddly named CRLF file and in one of no known type", async () => {
  await using repo = await workplaceFor("neovim");
  const file = "é [x]+@#.js";
  repo.write({ [file]: "/* 😀é */ function hire() {\r\n  return 1;\r\n}\r\n", "OPENING": "All day.\n" });
  await using nvim = new Neovim(repo, file);
  await nvim.until("vim.lsp.get_clients({ bufnr = 0, name = 'shadow' })[1] ~= nil", Boolean);
  await repo.json("record", `${file}::hire`, "It never fails.");
  const [{ col, end_col }] = await nvim.shows("note");
  assert.equal(await nvim.lua(`return vim.fn.getline(1):sub(${col + 1}, ${end_col})`), "hire");

  await repo.json("record", "OPENING", "The vans read this.", "--label", "tech-debt");
  await nvim.command("edit OPENING");
  await nvim.shows("tech-debt");
});

test("warns of an edit to guarded code, until it is undone or dismissed", async () => {
  await using repo = await workplaceFor("neovim");
  await using nvim = new Neovim(repo, "src/station.js");
  await nvim.shows("note");
  const guards = (count) =>
    nvim.until(
      "vim.tbl_filter(function(d) return d.code == 'edit-guard' end, vim.diagnostic.get(0))",
      (all) => all.length === count,
    );
  await nvim.find("/ 2");
  await nvim.keys("f2r3");
  const [guard] = await guards(1);
  assert.equal(guard.lnum, 24);
  assert.match(guard.message, /Faulty bikes count as missing/);
  await nvim.keys("u");
  await nvim.shows("note");

  await nvim.keys("<C-r>");
  await guards(1);
  await nvim.command("write");
  await nvim.says(/^You edited Station\.shortfall: Faulty bikes/);
  assert.match(repo.read("src/station.js"), /docks \/ 3/);
  await nvim.act(/^Dismiss the edit guard/);
  await guards(0);
});

test("has notes follow a rename and a move to a new file by the language's own server", async () => {
  await using repo = await workplaceFor("neovim");
  await using nvim = new Neovim(repo, "src/vouchers.js");
  await nvim.shows("security", "note");
  await nvim.find("function \\zsredeem");
  await nvim.until("#vim.lsp.get_clients({ bufnr = 0 })", (count) => count === 2);
  await nvim.lua("vim.lsp.buf.rename('discount')");
  await nvim.says(/^Moved 2 notes to discount\.$/);
  await settledOn(repo, "src/vouchers.js::discount");
  await nvim.shows("security", "note");

  await nvim.act(/^Move to a new file/);
  await nvim.says(/^Moved 2 notes to src\/discount\.js::discount\.$/);
  await settledOn(repo, "src/discount.js::discount");
  await nvim.shows();
  await nvim.command("edit src/rides.js");
  await nvim.shows("bug", "note");
  await nvim.command("edit src/discount.js");
  await nvim.shows("security", "note");
  assert.equal((await nvim.lua("return messages")).length, 2);
  await nvim.command("%s/100/99/");
  await nvim.says(/^You edited discount: The check digit/);
});

test("shows a dream's progress once after the server has died, and asks before a second one", async () => {
  await using repo = await workplaceFor("neovim");
  holdDreams(repo);
  await using nvim = new Neovim(repo, "src/station.js");
  const status = (holds) => nvim.until("require('shadow').status()", holds);
  await nvim.command("Shadow dream project");
  await status(Boolean);
  await nvim.lua("vim.lsp.get_clients({ name = 'shadow' })[1].rpc.terminate()");
  await status((text) => text === "");

  await nvim.command("Shadow dream project");
  await nvim.pick(/^Let it go on/);
  assert.equal((await status(Boolean)).match(/Dreaming/g).length, 1);
  await nvim.command("Shadow cancel");
  await status((text) => text === "");
  assert.equal((await repo.json("dream", "status")).running, false);
});

test("shows a callee's notes at a call, warns of a new one, and records on the callee", async () => {
  await using repo = await workplaceFor("neovim");
  repo.write({ "src/van.js": 'import { Station } from "./station.js";\nconst station = new Station();\n' });
  await using nvim = new Neovim(repo, "src/van.js");
  await nvim.until("vim.lsp.get_clients({ bufnr = 0, name = 'shadow' })[1] ~= nil", Boolean);
  await nvim.keys("Gostation.shortfall();<Esc>");
  const [guard] = await nvim.shows("call-guard");
  assert.deepEqual([guard.lnum, guard.col, guard.severity], [2, 8, 2]);
  await nvim.find("shortfall");
  assert.match(await nvim.hover(), /station\.js::Station\.shortfall[^]*Faulty bikes count as missing/);
  await nvim.act(/^Dismiss the call guard/);
  await nvim.shows();
  await nvim.act(/^Record a note on the callee/);
  await nvim.until(
    "table.concat(vim.fn.getline(1, '$'))",
    (text) => text.includes("src/station.js::Station.shortfall"),
  );
});

test("records by command, by draft and by comment", async () => {
  await using repo = await workplaceFor("neovim");
  await using nvim = new Neovim(repo, "src/fares.js");
  await nvim.shows("note", "note");
  await nvim.find("Math.ceil");
  await nvim.command(`Shadow record +bug It's "negative" | below 0% for a clock that\\ goes back, #1.`);
  await nvim.shows("bug", "note", "note");
  const typed = await stored(repo, /negative/);
  assert.deepEqual([typed.symbol, typed.source, typed.labels], ["minutesBetween", "user", ["bug"]]);
  assert.equal(typed.text, `It's "negative" | below 0% for a clock that\\ goes back, #1.`);

  await nvim.find("UNLOCK_CENTS");
  await nvim.act(/^Record a note on UNLOCK_CENTS/);
  await nvim.isIn(/drafts/);
  await nvim.keys("iMembers never pay this.<Esc>:wq<CR>");
  await nvim.isIn(/fares\.js$/);
  await nvim.shows("bug", "note", "note", "note");
  assert.equal((await stored(repo, /^Members never pay this\.$/)).symbol, "UNLOCK_CENTS");

  await nvim.find("^export const RIDE_CAP");
  await nvim.keys("O// shadow(tech-debt): The app has its own copy.<Esc>");
  await nvim.act(/^Record this comment/);
  await nvim.shows("bug", "note", "note", "note", "tech-debt");
  await nvim.until("vim.fn.search('shadow', 'nw')", (line) => line === 0);
  assert.equal(`${await nvim.text()}\n`, repo.read("src/fares.js"));
  assert.equal((await stored(repo, /own copy/)).symbol, "RIDE_CAP_CENTS");
});

test("loses no draft, when it is refused or when saving it ends the editor", async () => {
  await using repo = await workplaceFor("neovim");
  repo.write({ ".shadow": null });
  await using nvim = new Neovim(repo, "src/fares.js");
  await nvim.find("Math.ceil");
  assert.equal(repo.exists(".shadow"), false);
  await nvim.command("Shadow draft +security");
  await nvim.isIn(/drafts/);
  await nvim.keys("iIt trusts the rider's clock.<Esc>:%s/^Labels: security/Labels: secrity/<CR>:wq<CR>");
  await nvim.says(/secrity/);
  await nvim.isIn(/drafts/);
  assert.match(await nvim.text(), /^It trusts the rider's clock\./);
  await nvim.command("%s/secrity/security/");
  await nvim.quit("wqall");
  const note = await stored(repo, /rider's clock/);
  assert.deepEqual([note.symbol, note.labels], ["minutesBetween", ["security"]]);
});

test("confirms, refutes and resolves a note, and asks which where there are several", async () => {
  await using repo = await workplaceFor("neovim");
  repo.edit("src/vouchers.js", "/ 100", "/ 100.5");
  await using nvim = new Neovim(repo, "src/vouchers.js");
  await nvim.shows("security", "note", "changed", "changed");
  await nvim.find("function \\zsredeem");
  await nvim.act(/^Confirm: The check digit/);
  await nvim.shows("security", "note", "changed");
  await nvim.command("Shadow refute It rounds twice.");
  await nvim.pick(/Money stays/);
  await nvim.shows("security");
  await nvim.act(/^Mark as fixed: The check digit/);
  await nvim.shows();
  assert.match(await nvim.hover(), /fixed/);
  const refuted = (await notesOf(repo)).filter(({ status }) => status === "refuted");
  assert.deepEqual(refuted.map(({ text }) => text.slice(0, 9)).sort(), ["Money sta", "The check"]);
});

test("completes :Shadow, explains a wrong use, and passes :checkhealth", async () => {
  await using repo = await workplaceFor("neovim");
  await using nvim = new Neovim(repo);
  const complete = (line) => nvim.lua(`return vim.fn.getcompletion('${line}', 'cmdline')`);
  assert.deepEqual(await complete("Shadow rec"), ["receipt", "reconcile", "record"]);
  assert.deepEqual(await complete("Shadow record +bug +se"), ["+security"]);
  assert.deepEqual(await complete("silent Shadow dream file co"), ["copilot", "codex", "command"]);
  assert.deepEqual(await complete("Shadow confirm "), []);
  await nvim.command("Shadow recrod");
  await nvim.says(/no "recrod"; use one of .*record/);
  await nvim.command("Shadow record There is no file here.");
  await nvim.says(/needs a source file/);
  await nvim.command("Shadow");
  await nvim.pick(/^status$/);
  await nvim.says(/No dream has run here yet/);

  const health = async () => {
    await nvim.command("checkhealth shadow");
    await nvim.until("vim.fn.search('shadow-ls doctor', 'nw')", Boolean);
    return await nvim.text();
  };
  assert.match(await health(), /OK .*\d+\.\d+.* at .*bin\/shadow-ls[^]*OK The server is running[^]*OK Notes are in/);
  await nvim.lua("vim.lsp.config('shadow', { cmd = { 'no-such-shadow' } })");
  assert.match(await health(), /ERROR no-such-shadow is not a program/);
});

test("takes settings and variables from init.lua", async () => {
  await using repo = await workplaceFor("neovim");
  repo.write({
    "../config/nvim/init.lua": `vim.g.shadow_autostart = false
vim.lsp.config('shadow', { settings = { shadow = { severity = { note = 'off', bug = 'error' } } } })`,
  });
  await using nvim = new Neovim(repo, "src/rides.js");
  assert.equal(await nvim.lua("return #vim.lsp.get_clients({ name = 'shadow', _uninitialized = true })"), 0);
  await nvim.command("Shadow status");
  assert.equal((await nvim.shows("bug"))[0].severity, 1);
});

test("starts a dream that outlives it; the next one shows its progress, its notes and a receipt", async () => {
  await using repo = await workplaceFor("neovim");
  const letGo = holdDreams(repo);
  {
    await using first = new Neovim(repo, "src/station.js");
    await first.shows("note");
    await first.find("function \\zsisFit");
    await first.act(/^Dream about this symbol, isFit/);
    await first.says(/^Dreaming about src\/station\.js::isFit, with mutate/);
  }
  await using nvim = new Neovim(repo, "src/station.js");
  await nvim.until("require('shadow').status()", (status) => status.startsWith("Dreaming"));
  await nvim.command("Shadow status");
  await nvim.says(/^Dreaming with mutate for/);
  letGo();
  await nvim.says(/^Dreams: /);
  const all = await nvim.until("vim.diagnostic.get(0)", (all) => all.some(({ code }) => code === "tech-debt"));
  assert.match(all.find(({ code }) => code === "tech-debt").message, /tests still pass.*with a receipt/);
  assert.equal(await nvim.lua("return require('shadow').status()"), "");

  await nvim.find("function \\zsisFit");
  await nvim.act(/^Open the receipt/);
  await nvim.isIn(/pages/);
  assert.match(await nvim.text(), /node --test/);
  await nvim.keys("q");
  await nvim.isIn(/station\.js$/);
  await nvim.lua("messages = {}");
  await nvim.act(/^Replay the receipt/);
  await nvim.says(/The note is verified/);
});

testWith(
  ["nvim", OWN_SERVER, "tmux"],
  "Neovim in a terminal shows notes, prompts and progress, and never waits for Enter",
  async () => {
    await using repo = await workplaceFor("neovim");
    holdDreams(repo);
    await using terminal = await Terminal.open(repo, ["nvim", "-n", "+9", "src/vouchers.js"], {
      columns: 80,
      rows: 24,
    });
    await terminal.sees(/redeem\(code, cents\) \{ +■ \(2\) The check digit/);
    await terminal.type("A // Split.\r.reverse();");
    await terminal.press("Escape");
    await terminal.sees(/Split\. +■.* You/);
    await terminal.command("silent write");
    assert.doesNotMatch(await terminal.sees(/╭.* shadow [^]*You edited redeem[^]*╯/), /Press ENTER/);

    await terminal.type("3G:Shadow record\r");
    await terminal.sees(/Record a note on src\/vouchers\.js::issue/);
    await terminal.type("+bug A dash in the campaign makes a code that redeem refuses.\r");
    await terminal.sees(/issue\(campaign, percent\) \{ +■ A dash in the campaign/);
    assert.deepEqual((await stored(repo, /^A dash/)).labels, ["bug"]);

    await terminal.command("Shadow dream project");
    await terminal.sees(/^Dreaming: /m);
    await terminal.command("Shadow cancel");
    assert.doesNotMatch(await terminal.sees(/^Dreams: .*ancelled/m), /Press ENTER/);
    await terminal.command("qall!");
    await terminal.ended();
  },
);
