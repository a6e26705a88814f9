import assert from "node:assert/strict";
import { addressIs, back, panelOf, shown, testPages, texts } from "./browser.ts";
import { FORGED, hireWithAPast, LOST, REFUND, ROUNDED } from "./hire.ts";

const results = (page) => texts(page, ".results > .card:first-child .claim");
const focused = (page) => page.locator(":focus").textContent();
const background = (page) => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
const LIGHT = "rgb(247, 247, 245)";
const DARK = "rgb(20, 22, 26)";

testPages("The page of a project with a past", async (reportOf) => {
  const hire = await hireWithAPast();
  using repo = hire.repo;
  const report = await reportOf(repo);
  const step = report.visit;

  await step("asks its five questions in order, and warns of exploits", async (page) => {
    assert.deepEqual(await texts(page, "section > h2"), [
      "What needs attention",
      "What was learned lately",
      "How we know",
      "Where nobody has looked",
      "How dreams built on each other",
    ]);
    assert.match(
      await page.textContent("#top"),
      /14 notes · 8 dreams · on main.*Share with care.*1 dream not reconciled/,
    );
    assert.match(report.written.stderr, /1 dream with security notes; share it with care/);
  });

  await step("puts live security and bug notes, stale notes and conflicts first", async (page) => {
    const under = (name, part) => texts(page, `[id="attention/${name}"] + .card .${part}`);
    assert.deepEqual(await texts(page, ".figure b"), ["2", "3", "3", "2"]);
    assert.ok((await under("security", "claim")).includes(shown(FORGED)));
    assert.deepEqual((await under("bug", "claim")).slice(1), [REFUND, shown(LOST)]);
    assert.deepEqual(await under("stale", "tag.stale"), ["changed", "changed", "orphaned"]);
    await page.locator("#attention").getByText(ROUNDED).click();
    const panel = await panelOf(page, ROUNDED);
    assert.deepEqual(await texts(panel, ".row .claim"), [ROUNDED.replace("is charged", "is not charged")]);
  });

  await step("shows the newest note first, and why a target was skipped", async (page) => {
    assert.equal((await texts(page, "#lately .claim"))[0], "A rider can take two bikes.");
    assert.match(await page.textContent("#lately .row:has(.reason)"), /Station\.release.*exited with code 3/);
  });

  await step("opens a note's receipt, its dream's report and its patch", async (page) => {
    await page.locator("#attention").getByText(shown(FORGED)).click();
    const panel = await panelOf(page, shown(FORGED));
    assert.deepEqual(await texts(panel, "summary"), ["Code today", "Next steps", "Receipt", "Dream report", "Patch"]);
    assert.match(
      await panel.locator("details[open]").last().innerText(),
      /Tripwire: reached[^]*node forge\.mjs[^]*fare: 0/,
    );
    await panel.getByText("Dream report").click();
    assert.deepEqual(await panel.locator("td").allInnerTexts(), ["none", "400", "ME-100-6", "0"]);
    await panel.getByRole("link", { name: "Forging a voucher" }).click();
    await (await panelOf(page, "Forging a voucher")).getByText("Capping the discount").click();
    await (await panelOf(page, "Capping the discount")).getByText("Patch", { exact: true }).click();
    assert.match(await panel.locator(".added").last().innerText(), /Math\.min\(percent, 100\)/);
    await back(page);
    await panelOf(page, "Forging a voucher");
  });

  await step("searches and filters, and keeps both in the address", async (page) => {
    const box = page.getByRole("searchbox");
    await box.fill("NEGATIVE vouchers.js");
    assert.deepEqual(await results(page), [REFUND]);
    await box.fill("no secret: ME-100-6 `checkDigit`");
    assert.deepEqual(await results(page), [shown(FORGED)]);
    await box.fill("full");
    await page.selectOption("[name=label]", "bug");
    await page.selectOption("[name=source]", "exploration");
    await page.reload();
    assert.deepEqual(await results(page), [shown(LOST)]);
    assert.equal(await page.getByRole("status").textContent(), "1 of 14 notes");
    for (const [name, value, count] of [["status", "uncertain", 1], ["freshness", "changed", 2]]) {
      await page.getByText("Clear filters").click();
      await page.selectOption(`[name=${name}]`, value);
      assert.equal((await results(page)).length, count);
    }
    await page.getByText("Clear filters").click();
    await page.getByRole("button", { name: "Has a receipt" }).click();
    assert.deepEqual((await results(page)).sort(), [REFUND, shown(FORGED)]);
    await page.getByText("Clear filters").click();
    await page.locator(".results .more").click();
    assert.equal((await results(page)).length, 14);
    await box.fill("overflow rack");
    assert.deepEqual(await texts(page, ".results :is(.empty, .claim)"), [
      "No note matches.",
      "An overflow rack for each station",
    ]);
  });

  await step("maps the files that nobody has looked at, and leads from a file to its notes", async (page) => {
    assert.ok((await texts(page, ".tile.unseen span")).includes("van route.js"));
    assert.ok((await texts(page, "#coverage .row .place")).includes("tools/van route.js"));
    await page.locator(".frame span", { hasText: "src/" }).click();
    await page.getByText("Every file here has been looked at.").waitFor();
    assert.deepEqual((await texts(page, ".tile span")).sort(), ["fares.js", "rides.js", "station.js", "vouchers.js"]);
    // The second click does not change the address.
    for (let clicks = 0; clicks < 2; clicks++) {
      await page.locator(".tile", { hasText: "vouchers.js" }).click();
      await page.locator("#notes > h2:focus").waitFor();
      assert.equal(await page.getByRole("status").textContent(), "5 of 14 notes, about src/vouchers.js");
    }
  });

  await step("draws lineage with a colour for each category, and as a tree", async (page) => {
    const fills = await page.$$eval(".sunburst path", (arcs) => arcs.map((arc) => getComputedStyle(arc).fill));
    assert.deepEqual([fills.length, new Set(fills).size], [8, 6]);
    const tree = await page.$$eval(
      "#lineage li",
      (rows) =>
        rows.map((row) => "-".repeat(row.querySelectorAll(".rail").length) + row.querySelector(".claim").innerText),
    );
    assert.deepEqual(tree.slice(0, 6), [
      "Returning to a full station",
      "-Docking before the ride ends",
      "--An overflow rack for each station",
      "-Reserving a dock",
      "Forging a voucher",
      "-Capping the discount",
    ]);
    await page.locator("path.security-audit").click();
    await panelOf(page, "Forging a voucher");
  });

  await step("works by keyboard alone", async (page) => {
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press("j", "j", "j", "k");
    assert.ok((await focused(page)).includes(shown(FORGED)));
    const theme = await background(page);
    await press("/");
    await page.keyboard.type("vouchers.js 100 percent");
    assert.equal(await background(page), theme);
    await press("Enter", "Enter");
    await panelOf(page, REFUND);
    await press("j", "j", "j", "j", "Enter");
    assert.deepEqual(await texts(page, "details[open] summary"), [
      "Code today",
      "Next steps",
      "Receipt",
      "Dream report",
    ]);
    await press("Escape");
    await addressIs(page, "#notes?q=vouchers.js+100+percent");
    assert.ok((await focused(page)).includes(REFUND));
    await press("5");
    await page.locator("#lineage > h2:focus").waitFor();
    await page.locator(".links [aria-current]", { hasText: "Lineage" }).waitFor();
    await press("j");
    assert.match(await focused(page), /^Returning to a full station/);
  });

  await step("follows the system's theme, and keeps a switch over a reload", async (page, program) => {
    const [system, other] = program === "chromium" ? [LIGHT, DARK] : [DARK, LIGHT];
    assert.equal(await background(page), system);
    await page.keyboard.press("t");
    await page.reload();
    assert.equal(await background(page), other);
    await page.click("#theme");
    await page.reload();
    assert.equal(await background(page), system);
  });

  await step("keeps the search and the folder in the address, and Back undoes each step", async (page) => {
    const folder = () => page.textContent(".trail");
    const top = await folder();
    await page.locator(".contents a", { hasText: "src/" }).click();
    await addressIs(page, "#coverage/src");
    await back(page);
    await addressIs(page, "");
    assert.equal(await folder(), top);
    await page.getByRole("searchbox").fill("negative");
    await page.locator(".contents a", { hasText: "src/" }).click();
    await page.locator(".links a", { hasText: "Lately" }).click();
    await addressIs(page, "#lately?q=negative&map=src");
    await page.reload();
    assert.deepEqual([await results(page), await folder()], [[REFUND], `${top}/src`]);
    await page.locator(".results .row").click();
    await (await panelOf(page, REFUND)).getByRole("link", { name: "Capping the discount" }).click();
    await addressIs(page, `#dream/${hire.capping.id}?q=negative&map=src`);
    await page.getByRole("button", { name: "Close" }).click();
    await addressIs(page, "#lately?q=negative&map=src");
    await back(page);
    await addressIs(page, "#coverage/src?q=negative");
    await back(page);
    await addressIs(page, "#notes?q=negative");
  });

  await step("closes the panel at a click outside it, but not at the end of a selection", async (page) => {
    await (await panelOf(page, "Forging a voucher")).getByText("Capping the discount").click();
    const { x, y } = await (await panelOf(page, "Capping the discount")).locator("h2").boundingBox();
    await page.mouse.move(x + 150, y + 10);
    await page.mouse.down();
    await page.mouse.move(100, y + 10, { steps: 3 });
    await page.mouse.up();
    await page.locator("summary", { hasText: "Patch" }).click();
    await page.mouse.click(100, 300);
    await addressIs(page, "");
  }, { hash: `#dream/${hire.forging.id}` });

  await step("shows a note's code, and says what each next step does", async (page) => {
    await page.locator("#attention").getByText(REFUND).click();
    const panel = await panelOf(page, REFUND);
    const [numbers, code] = await texts(panel, ".listing span");
    const lines = repo.read("src/vouchers.js").split("\n");
    assert.match(code, /^export function redeem[^]*\n}$/);
    assert.equal(code, numbers.split("\n").map((number) => lines[number - 1]).join("\n"));
    assert.match((await texts(panel, ".steps li")).join("\n"), /^shadow-ls resolve \w{12}Says that it was true/m);
  });

  await step("fits a phone, where the map is a list that names everything", async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth > innerWidth), false);
    await page.locator(".contents a", { hasText: "src/" }).click();
    const names = await page.locator(".contents .place:visible").allTextContents();
    assert.deepEqual(names.sort(), ["fares.js", "rides.js", "station.js", "vouchers.js"]);
  }, { viewport: { width: 360, height: 700 } });

  await step("says so when a link names nothing", (page) => panelOf(page, "no note with the id gone%"), {
    hash: "#note/gone%",
  });
});
