import { UserError } from "../errors.ts";
import { type Answer, joinLines } from "../ops/core/answer.ts";
import { Context } from "../ops/core/context.ts";
import { render } from "./style.ts";
import { print, progress, tell, warn } from "./terminal.ts";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** A person at a terminal. */
export class CliContext extends Context {
  #stop: AbortController | null = null;
  #interrupt = () => this.#stop!.abort(new UserError("Interrupted; what was done is kept."));

  constructor(cwd: string, readonly json: boolean) {
    super({ actor: "person", cwd, warn, progress });
  }

  /** From the first use on, Ctrl-C is an abort, so that the work can remove its worktrees before the process ends. */
  override get signal(): AbortSignal {
    if (!this.#stop) { for (const name of SIGNALS) Deno.addSignalListener(name, this.#interrupt); }
    return (this.#stop ??= new AbortController()).signal;
  }

  /** Prints an operation's answer, and gives the exit code. */
  async show({ value, text, remarks, failed }: Answer): Promise<number> {
    const shown = this.json ? "" : await render(text);
    this.report(value, () => shown);
    if (!this.json && joinLines(remarks)) tell(joinLines(remarks));
    return failed ? 1 : 0;
  }

  /** Prints a result: as JSON with `--json`, and else exactly as `text` has it. */
  report(value: unknown, text: () => string | string[]): void {
    const output = this.json ? JSON.stringify(value, null, Deno.stdout.isTerminal() ? 2 : 0) : joinLines(text());
    if (output) print(output);
  }

  override [Symbol.asyncDispose](): Promise<void> {
    if (this.#stop) { for (const name of SIGNALS) Deno.removeSignalListener(name, this.#interrupt); }
    return super[Symbol.asyncDispose]();
  }
}
