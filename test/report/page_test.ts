import assert from "node:assert/strict";
import { testWith } from "../support/programs.ts";
import { Repo } from "../support/repo.ts";
import { panelOf, reportOf, shown, texts } from "./browser.ts";
import { FORGED, hireWithAPast, LOST, REFUND, ROUNDED } from "./hire.ts";

const results = (page) => texts(page, ".results > .card:first-child .claim");
const focused = (page) => page.locator(":focus").textContent();
const background = (page) => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
const LIGHT = "rgb(247, 247, 245)";
const DARK = "rgb(20, 22, 26)";

testWith(["chromium", "node"], "The page of a project with a past, offline", async (t) => {
  const hire = await hireWithAPast();
  using repo = hire.repo;
  await using report = await reportOf(repo);
  const step = (name, use, options) => t.step(name, () => report.visit(use, options));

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
    assert.deepEqual(await texts(panel, "summary"), ["Receipt", "Dream report", "Patch"]);
    assert.match(await panel.locator("details[open]").innerText(), /Tripwire: reached[^]*node forge\.mjs[^]*fare: 0/);
    await panel.getByText("Dream report").click();
    assert.deepEqual(await panel.locator("td").allInnerTexts(), ["none", "400", "ME-100-6", "0"]);
    await panel.getByRole("link", { name: "Forging a voucher" }).click();
    await (await panelOf(page, "Forging a voucher")).getByText("Capping the discount").click();
    await (await panelOf(page, "Capping the discount")).getByText("Patch", { exact: true }).click();
    assert.match(await panel.locator(".added").last().innerText(), /Math\.min\(percent, 100\)/);
    await page.goBack();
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
    await press("/");
    await page.keyboard.type("vouchers.js 100 percent");
    assert.equal(await background(page), LIGHT);
    await press("Enter", "Enter");
    await panelOf(page, REFUND);
    await press("j", "j", "Enter");
    assert.deepEqual(await texts(page, "details[open] summary"), ["Receipt", "Dream report"]);
    await press("Escape");
    await page.waitForURL(/#notes\?q=/);
    assert.ok((await focused(page)).includes(REFUND));
    await press("5");
    await page.locator("#lineage > h2:focus").waitFor();
    await page.locator(".links [aria-current]", { hasText: "Lineage" }).waitFor();
    await press("j");
    assert.match(await focused(page), /^Returning to a full station/);
  });

  for (const [colorScheme, first, other] of [["light", LIGHT, DARK], ["dark", DARK, LIGHT]]) {
    await step(`follows a ${colorScheme} system, and switches`, async (page) => {
      assert.equal(await background(page), first);
      await page.keyboard.press("t");
      assert.equal(await background(page), other);
      await page.click("#theme");
      assert.equal(await background(page), first);
    }, { colorScheme });
  }

  await step("fits a phone", async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth > innerWidth), false);
  }, { viewport: { width: 360, height: 700 } });

  await step("says so when a link names nothing", (page) => panelOf(page, "no note with the id gone%"), {
    hash: "#note/gone%",
  });
});

testWith(["chromium"], "A folder with no shadow and no git gets a page that says what to do", async () => {
  using repo = Repo.create({}, { git: false });
  await using report = await reportOf(repo);
  assert.equal(repo.exists(".shadow"), false);
  await report.visit(async (page) => {
    for (const key of "j/k3") await page.keyboard.press(key);
    assert.equal(await page.locator("section:has(.empty)").count(), 5);
    assert.match(await page.textContent("#attention"), /No notes yet\. Add one with shadow-ls record/);
  });
});
