/** The report page on Django: how fast it opens in Chromium, and how writing it grows. It needs GNU time. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { commitAll, djangoCopy } from "./support/django.ts";
import { addArchivedDreams } from "./support/dreams.ts";
import { LAUNCHER, percentile, printRows, type Row, timeProcess } from "./support/measure.ts";

const NOTES = 35_000, OPEN_MS = 2000, RUNS = 5;

interface Figures {
  what: string;
  writing: number;
  /** In seconds. Unlike `writing`, it hardly depends on what else the machine does. */
  processor: number;
  /** The writer's peak memory, and the page's size, in megabytes. */
  memory: number;
  size: number;
  opening: number;
  searching: number;
}

/** Above scale 1, it measures scale 1 too, and compares. */
export async function measure(scale = 1): Promise<Row[]> {
  const small = await figuresAt(1);
  if (scale === 1) return rowsOf(small, OPEN_MS);
  const large = await figuresAt(scale);
  const growth = (what: string, times: number): Row => ({
    what: `report, growth of ${what} from scale 1 to ${scale}`,
    measured: `${times.toFixed(1)} times`,
    target: `${scale} times`,
    met: times <= scale,
  });
  return [
    ...rowsOf(large, Infinity),
    growth("time", large.writing / small.writing),
    growth("processor time", large.processor / small.processor),
    growth("memory", large.memory / small.memory),
  ];
}

function rowsOf({ what, writing, memory, size, opening, searching }: Figures, mostMs: number): Row[] {
  const row = (what: string, measured: string): Row => ({ what, measured, target: "none", met: true });
  return [
    row(`report, ${what}`, `${(writing / 1000).toFixed(1)} s, ${memory.toFixed(0)} MB of memory`),
    {
      what: `its page of ${size.toFixed(0)} MB, opened and painted`,
      measured: `${opening.toFixed(0)} ms`,
      target: mostMs === Infinity ? "none" : `${mostMs} ms`,
      met: opening < mostMs,
    },
    row("the first search in that page", `${searching.toFixed(0)} ms`),
  ];
}

async function figuresAt(scale: number): Promise<Figures> {
  using copy = await djangoCopy({ notes: NOTES, scale });
  const { root } = copy, file = join(root, "../report.html"), usage = join(root, "../usage");
  const notes = NOTES * scale, dreams = Math.max(1000, 500 * scale);
  await addArchivedDreams(root, dreams);
  await commitAll(root, "Add dreams");
  const command = ["/usr/bin/time", "-f", "%M %U %S", "-o", usage, LAUNCHER, "report", "-o", file];
  const writing = await timeProcess(command, { cwd: root, runs: 3 });
  const what = `${notes.toLocaleString("en")} notes and ${dreams.toLocaleString("en")} dreams`;
  const [kilobytes, user, system] = Deno.readTextFileSync(usage).split(" ").map(Number);
  const memory = kilobytes / 1024, size = Deno.statSync(file).size / 1024 ** 2;
  return { what, writing, processor: user + system, memory, size, ...await timePage(file, what.replace(" and", " ·")) };
}

/** Each run has a new profile, so nothing is cached. `heading` shows that the page holds everything. */
async function timePage(file: string, heading: string): Promise<Pick<Figures, "opening" | "searching">> {
  const opening: number[] = [], searching: number[] = [];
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
