import assert from "node:assert/strict";
import * as fc from "fast-check";
import { markupOf } from "../../src/report/markdown.ts";
import { CAPPED, commitOnto, dream, frogDream, kilnRepo, probeFor } from "../support/dreams.ts";
import { addressIs, panelOf, testPages, texts } from "./browser.ts";

const HOSTILE = `</script><script>alert(1)</script><img src=x onerror=alert(2)><!--<script>"'><svg onload=alert(3)> $&`;
const MARKDOWN = [
  HOSTILE,
  "<iframe srcdoc='<script>alert(4)</script>'></iframe>",
  "<style>body { display: none }</style><meta http-equiv=refresh content='0;url=other.html'>",
  "[run](javascript:alert(5)) <javascript:alert(6)> [go](other.html) ![spy](pixel.png)",
  '```"><script>alert(7)</script>\n</pre><script>alert(8)</script>\n```',
  "left\u202Eright",
].join("\n\n");

testPages("Hostile text stays text, wherever it comes from", async (reportOf) => {
  const file = `"><img src=x onerror=alert(9)>/<b>#%.mjs`;
  using repo = kilnRepo({ [file]: `export function odd() {\n  // ${HOSTILE}\n}\n` });
  const ours = await dream(repo, {
    title: `Ours ${HOSTILE}`,
    report: MARKDOWN,
    files: { "probe.mjs": `console.log(${JSON.stringify(HOSTILE)});\n${probeFor("new Kiln().fire(2000) === 1300")}` },
    discoveries: [{ ...CAPPED, text: `Proved ${HOSTILE}`, labels: ["bug"] }],
  });
  frogDream(repo, "theirs", { title: `Theirs ${HOSTILE}` }, {
    files: { "report.md": MARKDOWN, "patch.diff": HOSTILE },
  });
  const { id } = await repo.json("record", `${file}::odd`, `Typed ${HOSTILE}`);
  await repo.json("refute", id, "--reason", HOSTILE);
  const [proved] = (await repo.json("list", "--label", "bug")).discoveries;
  const mended = commitOnto(repo, "refs/mended", repo.git("rev-parse", "HEAD"), { "fix.mjs": `// ${HOSTILE}\n` });
  const fix = repo.git("commit-tree", `${mended}^{tree}`, "-p", "HEAD", "-m", `Mend ${HOSTILE}`, "-m", MARKDOWN);
  repo.git("branch", `shadow-fix/${proved.id}`, fix);
  repo.git("switch", "-qc", "<img/src=x/onerror=alert(10)>");
  const report = await reportOf(repo);

  await report.visit("the policy refuses markup", async (page) => {
    const outcome = await page.evaluate(() => {
      try {
        document.body.innerHTML = "<b>markup</b>";
      } catch (error) {
        return error.name;
      }
    });
    assert.equal(outcome, "TypeError");
  }, { expected: /Trusted|require-trusted-types/ });

  // With the policy off too, so that neither defence hides a hole in the other.
  for (const name of ["with its policy", "with no policy"]) {
    await report.visit(name, async (page) => {
      const assertInert = async () => {
        const active = "img, iframe, body style, body meta, [onerror], [onload], a:not([href^='#'])";
        assert.equal(await page.locator(active).count(), 0);
        assert.equal(await page.locator("script:not([type='application/json'])").count(), 1);
      };
      assert.ok((await texts(page, ".results .place")).includes(`${file}::odd`));
      assert.ok((await texts(page, "#attention .claim")).includes(`Mend ${HOSTILE}`));
      for (const title of ["Proved", "Typed", "Ours", "Theirs"].map((word) => `${word} ${HOSTILE}`)) {
        await page.locator("#lately").getByText(title).click();
        const panel = await panelOf(page, title);
        assert.equal(await panel.locator("h2").textContent(), title);
        assert.ok((await texts(panel, "dd, pre")).some((text) => text.includes(HOSTILE.slice(0, 40))));
        await assertInert();
        await page.keyboard.press("Escape");
        await addressIs(page, "");
      }
      const go = (hash) => page.evaluate((hash) => location.hash = hash, hash);
      await go(`dream/${ours.id}`);
      const paper = await (await panelOf(page, "Ours")).locator("details[open]").innerText();
      for (const part of [HOSTILE, "[run](javascript:alert(5))", "go (other.html) [image: spy]", "left\uFFFDright"]) {
        assert.ok(paper.includes(part), part);
      }
      await go(`note/${id}`);
      assert.ok((await (await panelOf(page, "Typed")).locator(".listing").textContent()).includes(HOSTILE));
      await go(`note/${encodeURIComponent(HOSTILE)}`);
      await panelOf(page, HOSTILE);
      await go(`notes?${new URLSearchParams({ file })}`);
      await page.getByText(`1 of 2 notes, about ${file}`).waitFor();
      await assertInert();
    });
    Deno.writeTextFileSync(
      report.file,
      Deno.readTextFileSync(report.file).replace(/<meta http-equiv="Content-S.*/, ""),
    );
  }
});

const INERT = "p h4 h5 ul ol li blockquote pre diff code em strong s span br hr table thead tbody tr th td".split(" ");

function assertInertMarkup(markup) {
  if (typeof markup === "string") return;
  assert.ok(INERT.includes(markup[0]), markup[0]);
  markup.slice(1).forEach(assertInertMarkup);
}

Deno.test("Any Markdown becomes only text and inert elements", async () => {
  const pieces = [
    "\n",
    "\n\n",
    "# ",
    "### ",
    "> ",
    "- ",
    "1. ",
    "*",
    "**",
    "~~",
    "`",
    "```",
    "|a|\n|-|\n",
    "---",
    "[",
    "![",
    "](x)",
  ];
  const piece = fc.oneof(fc.constantFrom(...pieces, HOSTILE, "<a:b>", "  \n", "    "), fc.string({ maxLength: 4 }));
  await fc.assert(
    fc.property(fc.array(piece, { size: "medium" }), (parts) => markupOf(parts.join("")).forEach(assertInertMarkup)),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("Markdown that nests without end keeps its text, and does not overflow the stack", () => {
  const stars = "*".repeat(40_000);
  const json = JSON.stringify(markupOf(`${stars}deep${stars} after`));
  assert.match(json, /"deep".*" after"/);
  assert.ok(json.split("[").length < 200);
});
