import { messageOf, UserError } from "../errors.ts";
import { realPathOf, writeAtomically } from "../files.ts";
import { isSafePath } from "../format/paths.ts";
import type { Outline } from "../symbols/types.ts";
import type * as Api from "./api.ts";
import { completeFindings, completeOutline } from "./complete.ts";
import { type Call, type Hook, isWanted, type Manifest, type Member, Thrown } from "./member.ts";

/** The arguments of each hook that runs in sequence. The first is also the type of what comes out. */
export interface SequenceHooks {
  beforeRecord: [discovery: Api.Discovery];
  redact: [text: string];
  diagnostics: [findings: Api.Finding[], about: Api.AboutFile];
  beforeEdit: [warnings: Api.Finding[], about: Api.AboutEdit];
  hover: [sections: string[], about: Api.AboutPlace];
  codeActions: [actions: Api.CodeAction[], about: Api.AboutPlace];
  planDreams: [plan: Api.PlannedDream[], about: Api.AboutCampaign];
}

export interface NotificationHooks {
  afterRecord: Api.Discovery;
  afterDream: Api.Dream;
  afterReconcile: Api.Reconciled;
}

/** Front doors run one through `runCommand` in notes/write/plugin_commands.ts, which gives it notes and records its own. */
export interface PluginCommand {
  /** `PLUGIN.KEY`. */
  name: string;
  description: string;
  readsNotes: boolean;
  run(argument: Record<string, unknown>, notes: Api.Discovery[]): Promise<Api.CommandResult>;
}

export interface PluginDreamer {
  /** Its value for `--agent`. */
  name: string;
  description: string;
  accepts(file: string): boolean;
  /**
   * Writes the plugin's files into the worktree. Gives a command to run there as the `command` agent, or a result that
   * is yet to be validated. Rejects where the plugin fails, and with the signal's reason once that is aborted.
   */
  dream(
    job: Api.AboutDream & { task: Api.DreamTask; signal: AbortSignal },
  ): Promise<{ command: string } | { result: unknown }>;
}

export interface HostOptions {
  severity: Record<string, Api.Severity | "off">;
  warn(message: string): void;
}

/** If one of these hooks fails, the write is refused, since the hook might have removed a secret. */
const GATES: Hook[] = ["beforeRecord", "redact"];

/**
 * Calls each hook on every plugin that has it, in the way that the hook's kind says. A plugin that fails is reported once
 * for each hook and passed over, but for `beforeRecord` and `redact`, which reject with a `UserError`.
 */
export class PluginHost {
  #reported = new Set<string>();
  #failed = new Set<Member>();

  constructor(private members: Member[], private options: HostOptions) {}

  /** Whether a call may do anything. It starts no plugin, so one that is not loaded yet counts as having every hook. */
  has(hook: Hook): boolean {
    return this.members.some(({ manifest }) =>
      manifest === undefined || (manifest === null ? GATES.includes(hook) : manifest.keys.includes(hook))
    );
  }

  async first(hook: "outline", source: Api.AboutFile): Promise<Outline | null> {
    for (const member of this.members) {
      const manifest = member.manifest ?? await this.#load(member);
      if (!manifest?.keys.includes(hook) || !isWanted(manifest.extensions, source.file)) continue;
      const symbols = await this.#attempt(member, { hook, value: source });
      if (symbols) return completeOutline(symbols as Api.OutlineSymbol[], source.text);
    }
    return null;
  }

  async sequence<H extends keyof SequenceHooks>(hook: H, ...args: SequenceHooks[H]): Promise<SequenceHooks[H][0]> {
    const [first, about] = args as [unknown, object?];
    let value = first;
    for (const member of this.members) {
      const call = { hook, value, about };
      const answer = GATES.includes(hook) ? await this.#pass(member, call) : await this.#ask(member, call);
      if (answer == null) continue;
      value = hook === "diagnostics" || hook === "beforeEdit"
        ? completeFindings(answer as Api.NewFinding[], member.label, about as Api.AboutFile, this.options.severity)
        : answer;
    }
    return value as SequenceHooks[H][0];
  }

  async notify<H extends keyof NotificationHooks>(hook: H, value: NotificationHooks[H]): Promise<void> {
    await Promise.all(this.members.map((member) => this.#ask(member, { hook, value })));
  }

  async commands(): Promise<PluginCommand[]> {
    return (await this.#loadAll()).flatMap(([member, { name, commands }]) =>
      commands.map(({ key, description, readsNotes = false }) => ({
        name: `${name}.${key}`,
        description,
        readsNotes,
        async run(value, notes) {
          const answer = await member.call({ hook: "commands", key, value, about: { notes } }).catch((error) => {
            throw new UserError(`${name}.${key} failed: ${messageOf(error)}`);
          });
          return answer ?? {};
        },
      }))
    );
  }

  /** Every plugin's dreamers. Callers look among the built-in agents first. */
  async dreamers(): Promise<PluginDreamer[]> {
    return (await this.#loadAll()).flatMap(([member, { name, dreamers }]) =>
      dreamers.map(({ key, description, extensions }) => ({
        name: key,
        description,
        accepts: (file) => isWanted(extensions, file),
        async dream({ task, worktree, deadline, signal }) {
          try {
            const call: Call = { hook: "dreamers", key, value: task, about: { worktree, deadline } };
            const { files = {}, ...answer } = await member.call(call, { worktree, signal }) as Api.DreamAnswer;
            writeInto(worktree, files);
            return answer;
          } catch (error) {
            signal.throwIfAborted();
            throw new Error(`Plugin ${name} failed in its dreamer ${key}: ${messageOf(error)}`);
          }
        },
      }))
    );
  }

  /** Loads every plugin, and names those that have not failed so far. */
  async working(): Promise<string[]> {
    return (await this.#loadAll()).filter(([member]) => !this.#failed.has(member)).map(([, { name }]) => name);
  }

  async close(): Promise<void> {
    await Promise.all(this.members.map((member) => member.close()));
  }

  #load(member: Member): Promise<Manifest | null> {
    return member.load().catch((error) => this.#report(member, "cannot be loaded", error));
  }

  async #loadAll(): Promise<[Member, Manifest][]> {
    const manifests = await Promise.all(this.members.map((member) => this.#load(member)));
    return manifests.flatMap((manifest, index) => manifest ? [[this.members[index], manifest]] : []);
  }

  async #ask(member: Member, call: Call): Promise<unknown> {
    return (await this.#load(member))?.keys.includes(call.hook) ? await this.#attempt(member, call) : null;
  }

  #attempt(member: Member, call: Call): Promise<unknown> {
    return member.call(call).catch((error) => this.#report(member, `failed in ${call.hook}`, error));
  }

  async #pass(member: Member, call: Call): Promise<unknown> {
    try {
      return (await member.load()).keys.includes(call.hook) ? await member.call(call) : null;
    } catch (error) {
      const what = error instanceof Thrown && call.hook === "beforeRecord"
        ? "refused the note"
        : `${member.manifest ? `failed in ${call.hook}` : "cannot be loaded"}, so nothing was stored`;
      throw new UserError(`Plugin ${member.label} ${what}: ${messageOf(error)}`);
    }
  }

  #report(member: Member, how: string, error: unknown): null {
    const what = `Plugin ${member.label} ${how}`;
    this.#failed.add(member);
    if (!this.#reported.has(what)) this.options.warn(`${what}: ${messageOf(error)}`);
    this.#reported.add(what);
    return null;
  }
}

function writeInto(worktree: string, files: Record<string, string>): void {
  const top = `${realPathOf(worktree)}/`;
  for (const [file, text] of Object.entries(files)) {
    const path = isSafePath(file) ? realPathOf(top + file) : "";
    if (!path.startsWith(top) || !isSafePath(path.slice(top.length))) {
      throw new Error(`${JSON.stringify(file)} is no path inside the worktree.`);
    }
    writeAtomically(path, text);
  }
}
