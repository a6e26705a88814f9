import { fileURLToPath } from "node:url";
import { decode } from "../../src/text.ts";

/** `main.ts` names that of the package that it has installed. A bench that runs alone measures the checkout. */
export const LAUNCHER = Deno.env.get("BENCH_LAUNCHER") ??
  fileURLToPath(new URL("../../bin/shadow-ls", import.meta.url));

/** One line of the table of figures. A bench exports `measure(scale): Promise<Row[]>`, and prints them when run alone. */
export interface Row {
  what: string;
  measured: string;
  target?: string;
  met?: boolean;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export interface TimeOptions {
  cwd?: string;
  env?: Record<string, string>;
  /** What its output must match, since a program that gives up is quick too. */
  prints?: RegExp;
  stdin?: string | ((run: number) => string);
  runs?: number;
  /** Runs that come first and are not counted, so that caches are as a user has them. */
  warmUps?: number;
  /** Untimed work before each run. */
  before?(run: number): unknown;
}

/** The median wall time of a whole process, in milliseconds. It must exit 0. */
export async function timeProcess([program, ...args]: string[], options: TimeOptions = {}): Promise<number> {
  const { cwd, env, prints, stdin, runs = 11, warmUps = 1, before } = options;
  const times: number[] = [];
  for (let run = 0; run < warmUps + runs; run++) {
    await before?.(run);
    const input = typeof stdin === "function" ? stdin(run) : stdin;
    const start = performance.now();
    const child = new Deno.Command(program, {
      args,
      cwd,
      env,
      stdin: input ? "piped" : "null",
      stdout: prints ? "piped" : "null",
      stderr: "piped",
    }).spawn();
    if (input) await new Blob([input]).stream().pipeTo(child.stdin);
    const output = await child.output();
    if (run >= warmUps) times.push(performance.now() - start);
    const failure = !output.success
      ? `exited ${output.code}`
      : prints?.test(decode(output.stdout)) === false && `did not print ${prints}`;
    if (failure) throw new Error(`${args.join(" ")} ${failure}: ${decode(output.stderr)}`);
  }
  return percentile(times, 0.5);
}

/** The median of each timer. They take turns, so that a busy machine slows all alike. The first round fills caches. */
export async function inTurns(rounds: number, timers: (() => Promise<number>)[]): Promise<number[]> {
  const times: number[][] = timers.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [at, timer] of timers.entries()) times[at].push(await timer());
  }
  return times.map((each) => percentile(each.slice(1), 0.5));
}

/** The start-up of an empty Deno script: the unit of the command line's targets. */
export async function floor(): Promise<number> {
  const script = Deno.makeTempFileSync({ suffix: ".ts" });
  const time = await timeProcess([Deno.execPath(), "run", "--no-config", script], { runs: 31 });
  Deno.removeSync(script);
  return time;
}

export function inFloors(what: string, time: number, unit: number, most?: number): Row {
  const measured = `${time.toFixed(0)} ms, ${(time / unit).toFixed(1)} floors`;
  return { what, measured, ...most && { target: `${most} floors`, met: time / unit <= most } };
}

export function printRows(rows: Row[]): void {
  for (const { what, measured, target, met } of rows) {
    console.log(`| ${what} | ${measured} | ${target ?? ""} | ${!target ? "" : met ? "yes" : "**no**"} |`);
  }
}
