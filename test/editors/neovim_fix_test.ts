import assert from "node:assert/strict";
import { scripted, setUserSettings } from "../support/dreams.ts";
import { testWith } from "../support/programs.ts";
import { OWN_SERVER, stored, workplaceFor } from "./example.ts";
import { Neovim } from "./neovim.ts";

const TEST = `
test("a ride goes on where the station is full", () => {
  const { rides, rider, market } = startRide();
  assert.throws(() => rides.finish(rider, new Station("Tiny", 0), MINUTE), /is full/);
  assert.equal(rides.finish(rider, market, 10 * MINUTE), 250);
});
`;

testWith(["nvim", OWN_SERVER], "Neovim has a note fixed, shows the diff, and applies it", async () => {
  await using repo = await workplaceFor("neovim");
  const [close, dock] = ["this.#open.delete(rider.id);", "station.dock(ride.bike);"];
  const fixed = repo.read("src/rides.js").replace(`${close}\n    ${dock}`, `${dock}\n    ${close}`);
  const agentCommand = scripted({
    files: { "src/rides.js": fixed, "test/rides.test.js": repo.read("test/rides.test.js") + TEST },
    answer: { title: "Dock before closing a ride", verdict: "useful", report: "" },
  });
  setUserSettings(repo, { dream: { agent: "command", agentCommand, testCommand: "node --test test/rides.test.js" } });
  await using nvim = new Neovim(repo, "src/rides.js");
  await nvim.shows("bug", "note");
  await nvim.find("finish");
  await nvim.act(/^Fix with an agent: At a full station/);
  await nvim.isIn(/fix\.diff$/);
  assert.match(await nvim.text(), /Dock before closing a ride[^]*^\+test\("a ride goes on/m);
  assert.equal(repo.git("status", "--porcelain"), "");

  await nvim.keys("q");
  await nvim.act(/^Apply the fix/);
  await nvim.until("vim.fn.join(vim.fn.getline(1, '$'), '\\n')", (text) => text === fixed.trimEnd());
  assert((await stored(repo, /At a full station/)).fixed);
  await nvim.until("vim.diagnostic.get(0)", (all) => all.every(({ code }) => !/bug|regression/.test(code)));
});
