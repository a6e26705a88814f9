/** One plugin as the host sees it, wherever it runs, and how a plugin object is described and called. */
import type { Plugin } from "./api.ts";

export const HOOKS = [
  "outline",
  "beforeRecord",
  "redact",
  "afterRecord",
  "diagnostics",
  "beforeEdit",
  "hover",
  "codeActions",
  "planDreams",
  "afterDream",
  "afterReconcile",
] as const satisfies (keyof Plugin)[];

export type Hook = typeof HOOKS[number];

/** What a plugin has, as plain data. */
export interface Manifest {
  name: string;
  /** All of its keys, misspelt ones too. */
  keys: string[];
  extensions?: string[];
  commands: { key: string; description: string; readsNotes?: boolean }[];
  dreamers: { key: string; description: string; extensions?: string[] }[];
}

export interface Call {
  hook: Hook | "commands" | "dreamers";
  /** Which command or dreamer. */
  key?: string;
  value: unknown;
  /** Its context, but for the root and the options. */
  about?: object;
}

/** For a dream, which gets a process of its own. */
export interface Apart {
  worktree: string;
  signal: AbortSignal;
}

export interface Member {
  /** Its name once it is loaded, and its path until then. */
  readonly label: string;
  /** Undefined until it is loaded, and null where it cannot be. */
  readonly manifest?: Manifest | null;
  /** Rejects, each time, where the plugin cannot be loaded. */
  load(): Promise<Manifest>;
  /** Gives an answer of the hook's type, or undefined. Rejects with `Thrown` where the plugin's own code threw. */
  call(call: Call, apart?: Apart): Promise<unknown>;
  close(): Promise<void>;
}

/** The plugin threw, which is how it refuses a note or fails a command. */
export class Thrown extends Error {}

export function manifestOf(plugin: Plugin): Manifest {
  const keys = new Set([...Object.keys(plugin), ...HOOKS]) as Set<keyof Plugin>;
  return {
    name: plugin.name,
    keys: [...keys].filter((key) => plugin[key] !== undefined),
    extensions: plugin.extensions,
    commands: Object.entries(plugin.commands ?? {}).map(([key, { description, readsNotes }]) => (
      { key, description, readsNotes }
    )),
    dreamers: Object.entries(plugin.dreamers ?? {}).map(([key, { description, extensions }]) => (
      { key, description, extensions }
    )),
  };
}

export async function invoke(plugin: Plugin, { hook, key, value, about }: Call, context: object): Promise<unknown> {
  const args = [value, { ...about, ...context }];
  if (hook === "commands") return Reflect.apply(plugin.commands![key!].run, plugin.commands![key!], args);
  if (hook === "dreamers") return Reflect.apply(plugin.dreamers![key!].dream, plugin.dreamers![key!], args);
  const answer = await Reflect.apply(plugin[hook]!, plugin, args);
  if (hook.startsWith("after")) return;
  return answer === undefined && hook !== "outline" ? value : answer;
}

/** A bundled plugin, which runs in our own process. */
export function inProcess(plugin: Plugin, root: string): Member {
  const manifest = manifestOf(plugin);
  return {
    label: plugin.name,
    manifest,
    load: () => Promise.resolve(manifest),
    call: (call) => invoke(plugin, call, { root, options: {} }),
    close: () => Promise.resolve(),
  };
}

/** Whether a file is one of those that a list of `extensions` asks for. */
export function isWanted(extensions: string[] | undefined, file: string): boolean {
  return extensions?.some((ending) => file.toLowerCase().endsWith(ending.toLowerCase())) ?? true;
}
