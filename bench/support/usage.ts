import { type Row, type TimeOptions, timeProcess } from "./measure.ts";

export interface Usage {
  /** The median, in milliseconds. */
  time: number;
  /** The last run's peak, in megabytes. */
  memory: number;
}

/** What a whole process takes. It needs GNU time. */
export async function usageOf(command: string[], options: TimeOptions): Promise<Usage> {
  const file = Deno.makeTempFileSync();
  const time = await timeProcess(["/usr/bin/time", "-f", "%M", "-o", file, ...command], options);
  const memory = Number(Deno.readTextFileSync(file)) / 1024;
  Deno.removeSync(file);
  return { time, memory };
}

export function growth(what: string, scale: number, small: Usage, large: Usage): Row {
  const time = large.time / small.time;
  const memory = large.memory / small.memory;
  return {
    what: `${what}, at ${scale} times the size`,
    measured: `${(large.time / 1000).toFixed(1)} s, ${time.toFixed(1)} times; ` +
      `${large.memory.toFixed(0)} MB, ${memory.toFixed(1)} times`,
    target: `${scale} times`,
    met: Math.max(time, memory) <= scale,
  };
}
