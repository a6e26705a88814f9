/** A plugin from settings: its process is started on first use, and again after it has had to be ended. */
import { lazy } from "../lazy.ts";
import { type PluginSetting, settingPath } from "../store/settings.ts";
import { listModules, pluginCommand } from "./deno.ts";
import { type Apart, type Call, HOOKS, type Manifest, type Member } from "./member.ts";
import { Fatal, PluginProcess } from "./process.ts";
import type { Modules } from "./trust.ts";

const answers = () => lazy<typeof import("./answers.ts")>("./answers.ts", import.meta);

/** Time limits by hook. They are short where a person in an editor, or an agent's hook, waits for the answer. */
const LIMIT_MS: Partial<Record<Call["hook"], number>> = {
  hover: 1000,
  codeActions: 1000,
  beforeEdit: 1000,
  commands: 60_000,
};
const DEFAULT_LIMIT_MS = 5000;
const FETCH_MS = 120_000;
/** How long a hook that took the process down is left alone, so that it cannot cost its whole limit on every file. */
const REST_MS = 30_000;

export interface IsolationOptions {
  root: string;
  /** As they were trusted. A plugin that needs no trust has none. */
  modules?: Modules;
  /** Tells the user something, once however often it is called with the same words. */
  warn(message: string): void;
  /** For a caller with a deadline of its own: from this `Date.now()` on, it goes on without the plugin. */
  until?: number;
}

export class IsolatedPlugin implements Member {
  #manifest?: Manifest;
  #process?: PluginProcess;
  #queue: Promise<unknown> = Promise.resolve();
  #failures = new Map<string, { error: unknown; until: number }>();
  #hasStrayed = false;
  #isClosed = false;
  /** The last thing that the shared process was asked. */
  #doing = "loading";

  constructor(private setting: PluginSetting, private options: IsolationOptions) {}

  get label(): string {
    return this.#manifest?.name ?? this.setting.path;
  }

  get manifest(): Manifest | null | undefined {
    return this.#manifest ?? (this.#recentFailure("loading") ? null : undefined);
  }

  async load(): Promise<Manifest> {
    return this.#manifest ?? await this.#inTurn("loading", () => Promise.resolve(this.#manifest!));
  }

  async call(call: Call, apart?: Apart): Promise<unknown> {
    const { hook } = call;
    const limit = this.setting.timeoutMs ?? LIMIT_MS[hook] ?? DEFAULT_LIMIT_MS;
    const answer = hook === "commands" || hook === "dreamers"
      ? await this.#callApart(call, apart ? undefined : limit, apart)
      : await this.#inTurn(hook, (process) => process.ask({ call }, limit));
    return (await answers()).checkAnswer(hook, answer);
  }

  /** Lets the calls that are under way finish, since one may be a note's. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#inTime(this.#queue).catch(() => {});
    await this.#process?.stop();
  }

  /** One call at a time, so that a hang or a crash is blamed on the right hook. */
  #inTurn<T>(what: string, use: (process: PluginProcess) => Promise<T>): Promise<T> {
    const turn = this.#queue.then(async () => {
      const failure = this.#recentFailure("loading") ?? this.#recentFailure(what);
      if (failure) throw failure.error;
      try {
        if (!this.#process?.isAlive) {
          this.#doing = "loading";
          this.#process = await this.#start(() => this.#doing);
        }
        this.#doing = what;
        return await use(this.#process);
      } catch (error) {
        // A failure on one note must not stop the next note from being recorded.
        const rests = this.#doing === "loading" ||
          (error instanceof Fatal && what !== "beforeRecord" && what !== "redact");
        if (rests) this.#failures.set(this.#doing, { error, until: Date.now() + REST_MS });
        throw error;
      } finally {
        if (this.#isClosed) await this.#process?.stop();
      }
    });
    this.#queue = turn.catch(() => {});
    return this.#inTime(turn);
  }

  #inTime<T>(work: Promise<T>): Promise<T> {
    const { until } = this.options;
    const late = Promise.withResolvers<never>();
    if (until === undefined) return work;
    const timer = setTimeout(() => late.reject(new Error("it ran out of time.")), Math.max(until - Date.now(), 0));
    return Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
  }

  #recentFailure(what: string): { error: unknown } | undefined {
    const failure = this.#failures.get(what);
    return failure && failure.until > Date.now() ? failure : undefined;
  }

  /** Long work gets a process of its own, and so holds up no hook. */
  async #callApart(call: Call, limit?: number, apart?: Apart): Promise<unknown> {
    const process = await this.#start(() => call.hook, apart?.worktree);
    const stop = () => process.stop();
    apart?.signal.addEventListener("abort", stop);
    try {
      apart?.signal.throwIfAborted();
      return await process.ask({ call }, limit);
    } finally {
      apart?.signal.removeEventListener("abort", stop);
      await stop();
    }
  }

  async #start(doing: () => string, worktree?: string): Promise<PluginProcess> {
    const { setting, options: { root, warn } } = this;
    const modules = this.options.modules ?? (await listModules(settingPath(root, setting.path))).modules;
    const [[path, digest]] = Object.entries(modules);
    if (digest === null) throw new Error(`there is no such file; correct its "path".`);
    using launch = await pluginCommand(setting, { root, modules, worktree });
    const process = new PluginProcess(launch.command, {
      printed: () =>
        warn(`Plugin ${this.label} printed to stdout in ${doing()}; use console.error, which SHADOW_LS_DEBUG=1 shows.`),
      strayed: (message) => {
        if (!this.#hasStrayed) warn(`Plugin ${this.label} left an error unhandled in ${doing()}: ${message}`);
        this.#hasStrayed = true;
      },
    });
    try {
      const [{ checkManifest }] = await Promise.all([answers(), process.started]);
      const limit = Math.max(setting.timeoutMs ?? 0, setting.permissions.import ? FETCH_MS : DEFAULT_LIMIT_MS);
      this.#manifest = checkManifest(
        await process.ask({ load: { path, root, options: setting.options, modules } }, limit),
      );
    } catch (error) {
      await process.stop();
      throw error;
    }
    for (const key of this.#manifest.keys.filter(isMisspelt)) {
      warn(`Plugin ${this.label}: "${key}" is no hook, and is ignored.`);
    }
    return process;
  }
}

/** Keys that look like misspelt hooks. Any other key is taken for a helper of the plugin's. */
function isMisspelt(key: string): boolean {
  const known: string[] = [...HOOKS, "commands", "dreamers", "extensions"];
  const stem = (name: string) => name.toLowerCase().replace(/_|s$/g, "");
  return !known.includes(key) && (/^(?:before|after|on)[A-Z]/.test(key) || known.map(stem).includes(stem(key)));
}
