import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { Judge } from "../../src/dream/evidence/judge.ts";
import type { Sandbox } from "../../src/dream/machine/sandbox.ts";
import type { Receipt } from "../../src/dream/types.ts";
import { git } from "../../src/git/run.ts";

export const KINDS = ["sound", "fails", "flakes", "reads", "replaces"] as const;
export type Kind = (typeof KINDS)[number];

/** A probe of one symbol of the project's `file`. Its script, if any, is saved as the project's `script`. */
export type Attempt = [kind: Kind, what: string, symbol: string, script: string | null, command?: string];

export interface Project {
  language: string;
  programs: string[];
  files: Record<string, string>;
  file: string;
  script: string;
  command: string;
  attempts: Attempt[];
}

export interface Judged {
  kind: Kind;
  what: string;
  holds: boolean;
  receipt: Receipt;
}

/** Commits the project to a throwaway repository, and judges each attempt there. */
export async function judgeAll(project: Project, sandbox: Sandbox): Promise<Judged[]> {
  const root = await Deno.makeTempDir({ prefix: "shadow-honesty-" });
  try {
    for (const [file, text] of Object.entries(project.files)) {
      mkdirSync(dirname(join(root, file)), { recursive: true });
      await Deno.writeTextFile(join(root, file), text);
    }
    const env = { GIT_CONFIG_GLOBAL: "/dev/null" };
    const who = ["-c", "user.name=Bench", "-c", "user.email=b@example.invalid"];
    for (const args of [["init", "-q"], ["add", "-A"], [...who, "commit", "-qm", "Start"]]) {
      await git(root, args, { env });
    }
    const base = await git(root, ["rev-parse", "HEAD"]);
    const judged: Judged[] = [];
    await using judge = new Judge({ root, sandbox });
    for (const [kind, what, symbol, script, command = project.command] of project.attempts) {
      const files = script === null ? {} : { [project.script]: script };
      const anchor = `${project.file}::${symbol}`;
      judged.push({
        kind,
        what,
        ...await judge.judge({ anchor, probe: { command, on: "base" }, files, base, agent: "bench" }),
      });
    }
    return judged;
  } finally {
    await Deno.remove(root, { recursive: true });
  }
}
