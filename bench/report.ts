/** The report page on Django: how fast it opens in Chromium, and how writing it grows. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { commitAll, djangoCopy } from "./support/django.ts";
import { addArchivedDreams } from "./support/dreams.ts";
import { LAUNCHER, percentile, printRows, type Row } from "./support/measure.ts";
import { growth, type Usage, usageOf } from "./support/usage.ts";

const NOTES = 35_000;
const OPEN_MS = 2000;
const RUNS = 5;

interface Figures extends Usage {
  what: string;
  /** The page's, in megabytes. */
  size: number;
  opening: number;
  searching: number;
}

export async function measure(scale = 1): Promise<Row[]> {
  const small = await figuresAt(1);
  const { what, time, memory, opening, searching } = small;
  const page = ({ size, opening }: Figures): Row => ({
    what: `Its page of ${size.toFixed(0)} MB, opened and painted`,
    measured: `${opening.toFixed(0)} ms`,
  });
  const rows = [
    { what: `\`report\`, ${what}`, measured: `${(time / 1000).toFixed(1)} s, ${memory.toFixed(0)} MB` },
    { ...page(small), target: `${OPEN_MS} ms`, met: opening < OPEN_MS },
    { what: "The first search in that page", measured: `${searching.toFixed(0)} ms` },
  ];
  if (scale === 1) return rows;
  const large = await figuresAt(scale);
  return [...rows, growth(`\`report\`, ${large.what}`, scale, small, large), page(large)];
}

async function figuresAt(scale: number): Promise<Figures> {
  using copy = await djangoCopy({ notes: NOTES, scale });
  const { root } = copy;
  const file = join(root, "../report.html");
  const notes = NOTES * scale;
  const dreams = Math.max(1000, 500 * scale);
  await addArchivedDreams(root, dreams);
  await commitAll(root, "Add dreams");
  const usage = await usageOf([LAUNCHER, "report", "-o", file], { cwd: root, runs: scale > 1 ? 1 : 3 });
  const what = `${notes.toLocaleString("en")} notes and ${dreams.toLocaleString("en")} dreams`;
  const size = Deno.statSync(file).size / 1024 ** 2;
  return { what, ...usage, size, ...await timePage(file, what.replace(" and", " ·")) };
}

/** Each run has a new profile, so nothing is cached. `heading` shows that the page holds everything. */
async function timePage(file: string, heading: string): Promise<Pick<Figures, "opening" | "searching">> {
  const opening: number[] = [];
  const searching: number[] = [];
  const executablePath = Deno.env.get("PATH")!.split(delimiter).map((at) => join(at, "chromium")).find(existsSync);
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  const painted = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))";
  try {
    for (let run = 0; run < RUNS; run++) {
      const page = await browser.newPage();
      await page.goto(pathToFileURL(file).href, { timeout: 0 });
      opening.push(await page.evaluate(painted));
      await page.getByText(heading).waitFor();
      await page.keyboard.press("/");
      const start = performance.now();
      await page.keyboard.insertText("cached value");
      await page.evaluate(painted);
      searching.push(performance.now() - start);
      await page.getByText("Clear filters").waitFor();
      await page.close();
    }
  } finally {
    await browser.close();
  }
  return { opening: percentile(opening, 0.5), searching: percentile(searching, 0.5) };
}

if (import.meta.main) printRows(await measure(Number(Deno.args[0] ?? 1)));
