/** A worktree in which commands are run on changed code. Every run leaves the files as it found them. */
import { isUtf8 } from "node:buffer";
import { mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { trackedFiles } from "../../git/experiment.ts";
import { LIMITS } from "../../limits.ts";
import { plainPath } from "../evidence/files.ts";
import { receiptOutput } from "../evidence/output.ts";
import { removeAll } from "../machine/folders.ts";
import { isLeftover } from "../machine/ignored.ts";
import { entryAt } from "../machine/paths.ts";
import type { Finished } from "../machine/process.ts";
import type { Sandbox } from "../machine/sandbox.ts";
import type { Worktree } from "../machine/worktree.ts";
import { decodeExactly } from "../../text.ts";
import { edited } from "../../symbols/splice.ts";
import type { Mutant } from "./mutants.ts";

/** New texts, by file. */
export type Changes = Map<string, string>;

/** An error of TypeScript's, Go's or Rust's compiler, or of a parser. */
const BUILD_ERROR =
  /\bTS\d{4,5}(?::| \[ERROR\])|\[build failed\]|^error: could not compile|^\W*(?:Syntax|Indentation)Error\b/m;

/** A tool tried to write among the user's installed packages. */
const WRITES_PACKAGES = /(?:EROFS|EPERM|[Rr]ead-only file system).*\/node_modules\//;
/** Enough for the names of all tests, where a run's output is read for them. */
export const WHOLE_OUTPUT = 4 * 2 ** 20;
/** Changed code may take this much memory, or four times what the tests are known to need. */
const LEAST_MEMORY = 2 ** 30;

export class WorkingCopy {
  readonly #texts = new Map<string, string | null>();
  /** The time that each Python file was last given. */
  readonly #seconds = new Map<string, number>();
  /** What the tests make with no change, such as caches. Null before their first run. */
  #usual: Set<string> | null = null;
  /** The most memory that a run which passed has held. */
  #peakBytes: number | null = null;

  private constructor(
    readonly site: Worktree,
    readonly sandbox: Sandbox,
    /** The tracked files, from the shadow's root. */
    readonly files: string[],
    readonly signal?: AbortSignal,
  ) {}

  static async open(site: Worktree, sandbox: Sandbox, signal?: AbortSignal): Promise<WorkingCopy> {
    const copy = new WorkingCopy(site, sandbox, await trackedFiles(site.path), signal);
    mkdirSync(copy.logs, { recursive: true });
    return copy;
  }

  /** A file as it was before any change. Null for one that could not be written back: a link, or not UTF-8. */
  read(file: string): string | null {
    if (!this.#texts.has(file)) {
      const path = plainPath(this.site.path, file);
      const entry = path && entryAt(path);
      const bytes = entry && entry.isFile && entry.size <= LIMITS.sourceBytes && Deno.readFileSync(path);
      this.#texts.set(
        file,
        bytes && isUtf8(bytes) ? decodeExactly(bytes) : null,
      );
    }
    return this.#texts.get(file)!;
  }

  changesFor(mutants: Mutant[]): Changes {
    return new Map([...Map.groupBy(mutants, ({ file }) => file)].map(([file, here]) => {
      const edits = here.map(({ at, from, to }) => ({ at, end: at + from.length, text: to }));
      return [file, edited(this.read(file)!, edits)];
    }));
  }

  write(changes: Changes): void {
    for (const [file, text] of changes) {
      // A test could have put a link there, and we write from outside the sandbox.
      const path = plainPath(this.site.path, file);
      if (!path) throw new Error(`The tests replaced ${file} with a link.`);
      mkdirSync(dirname(path), { recursive: true });
      Deno.writeTextFileSync(path, text);
      if (!file.endsWith(".py")) continue;
      // Python takes its cached bytecode for current if the file's size and second are the same.
      const second = Math.max(Math.ceil(Date.now() / 1000), (this.#seconds.get(file) ?? 0) + 1);
      this.#seconds.set(file, second);
      Deno.utimeSync(path, second, second);
    }
  }

  async run(command: string, changes: Changes, timeoutMs: number, keptCharacters?: number): Promise<Finished> {
    const end = Date.now() + timeoutMs;
    const once = () => this.#runOnce(command, changes, end - Date.now(), keptCharacters);
    const run = await once();
    return run.exitCode !== 0 && WRITES_PACKAGES.test(run.output) && await this.site.copyPackages()
      ? await once()
      : run;
  }

  async #runOnce(command: string, changes: Changes, timeoutMs: number, keptCharacters?: number): Promise<Finished> {
    const { site: { path, top, env }, signal } = this;
    const originals = new Map([...changes.keys()].map((file) => [file, this.read(file)!]));
    const peak = changes.size > 0 ? this.#peakBytes : null;
    try {
      this.write(changes);
      // Tests of coloured output fail under the sandbox's NO_COLOR.
      const finished = await this.sandbox.run(`unset NO_COLOR; ${command}`, {
        role: "probe",
        cwd: path,
        env: {
          ...env,
          // Go would answer from its cache.
          GOFLAGS: `${Deno.env.get("GOFLAGS") ?? ""} -count=1`.trim(),
          // Bytecode saves much of a short run, but only a sandbox keeps it out of the user's own packages.
          PYTHONDONTWRITEBYTECODE: this.sandbox.name === "none" ? "1" : "",
        },
        writable: [top, this.logs],
        timeoutMs: Math.max(1, timeoutMs),
        memoryBytes: peak === null ? undefined : Math.max(LEAST_MEMORY, 4 * peak),
        keptCharacters,
        signal,
      });
      signal?.throwIfAborted();
      if (finished.exitCode === 0) this.#peakBytes = Math.max(this.#peakBytes ?? 0, finished.peakBytes ?? 0);
      await this.#mend([...changes.keys()]);
      return { ...finished, output: stripVTControlCharacters(finished.output) };
    } finally {
      this.write(originals);
    }
  }

  /** Changed code can make a test remove the project's files, or leave some that would fail the next run. */
  async #mend(changed: string[]): Promise<void> {
    const { site, sandbox, signal } = this;
    const made = await site.mend(changed, { sandbox, signal });
    if (!this.#usual || changed.length === 0) this.#usual = new Set(made);
    for (const file of made.filter((file) => !this.#usual!.has(file) && !isLeftover(file))) {
      const folder = dirname(file) === "." ? site.top : plainPath(site.top, dirname(file));
      if (folder) await removeAll(join(folder, basename(file)));
    }
  }

  /** A folder outside the worktree that commands may write to. */
  get logs(): string {
    return join(this.site.scratch, "mutate");
  }

  /** Output as it may be stored or shown. */
  tidy(output: string): string {
    return receiptOutput(output, this.site);
  }
}

export function failedToBuild({ output }: Finished): boolean {
  return BUILD_ERROR.test(output);
}
