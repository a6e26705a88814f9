import { outline } from "./outline.ts";
import { hasGrammar } from "./registry.ts";
import { Thread } from "./thread.ts";
import type { Outline, OutlineOptions, SourceFile } from "./types.ts";

/** A Worker takes about as long to start and warm up as this much source takes to parse. */
const CHARACTERS_PER_THREAD = 600_000;
const CHARACTERS_PER_BATCH = 60_000;
const MAX_THREADS = 8;

/** Outlines many files, in their order, on several threads when there is enough work for that to pay. */
export async function outlineMany(files: SourceFile[], options: OutlineOptions = {}): Promise<Outline[]> {
  const { fingerprints = true, onProgress } = options;
  const results = new Array<Outline>(files.length);
  const weights = files.map(({ path, text }) => hasGrammar(path) ? text.length : 0);
  // Largest first, so that no thread is left alone with a big file at the end.
  const queue = files.map((_, index) => index).sort((a, b) => weights[a] - weights[b]);
  let done = 0;

  async function drain(run: (batch: SourceFile[]) => Promise<Outline[]>): Promise<void> {
    while (queue.length > 0) {
      const batch: number[] = [];
      for (let size = 0; size < CHARACTERS_PER_BATCH && queue.length > 0;) {
        const index = queue.pop()!;
        batch.push(index);
        size += files[index].text.length;
      }
      const outlines = await run(batch.map((index) => ({ path: files[index].path, text: files[index].text })));
      batch.forEach((index, i) => results[index] = outlines[i]);
      done += batch.length;
      onProgress?.(done);
    }
  }

  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const threads = Math.min(navigator.hardwareConcurrency, MAX_THREADS, Math.floor(total / CHARACTERS_PER_THREAD));
  const helpers = Array.from({ length: Math.max(0, threads - 1) }, () => new Thread());
  try {
    await Promise.all([
      // Two batches are with each Worker at a time, so that it has work while this thread is busy with its own.
      ...[...helpers, ...helpers].map((helper) =>
        drain((files) => helper.run({ job: "outlines", files, fingerprints }))
      ),
      drain(async (files) => {
        const outlines = await outlineInTurn(files, fingerprints);
        // Lets in the Workers' replies, and whatever else this process has to answer.
        if (queue.length > 0) await new Promise((resume) => setTimeout(resume));
        return outlines;
      }),
    ]);
  } finally {
    queue.length = 0;
    for (const helper of helpers) helper.stop();
  }
  return results;
}

export async function outlineInTurn(files: SourceFile[], fingerprints: boolean): Promise<Outline[]> {
  const outlines = [];
  for (const { path, text } of files) outlines.push(await outline(path, text, { fingerprints }));
  return outlines;
}
