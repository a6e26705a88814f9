import { userFolder } from "../environment.ts";
import { UserError } from "../errors.ts";
import { readIfThere, statOf } from "../files.ts";
import { CONFIG_PATH, SHADOW_FOLDER } from "../format/paths.ts";
import type { Severity } from "../format/vocabulary.ts";
import { lazy } from "../lazy.ts";
import { Cache } from "./cache.ts";
import type { CheckedLayer, PluginSetting, SettingsLayer } from "./settings_schema.ts";
import type { Shadow } from "./shadow.ts";

export type { PluginSetting, SettingsLayer };

type DreamLayer = NonNullable<SettingsLayer["dream"]>;

export interface Settings {
  /** By finding code; a code that is not here has its default. */
  severity: Record<string, Severity | "off">;
  /** Null for never. */
  expireAfterDays: number | null;
  /** Whether past fixes guard the code, and are shown. */
  history: boolean;
  moveOnSave: boolean;
  hook: Required<NonNullable<SettingsLayer["hook"]>>;
  dream: DreamLayer & Required<Pick<DreamLayer, "agent" | "sandbox">>;
  /** Those of every layer, so that a repository cannot turn the user's off. */
  plugins: PluginSetting[];
  bundled: Required<NonNullable<SettingsLayer["bundled"]>>;
}

export const DEFAULTS: Settings = {
  severity: {},
  expireAfterDays: 28,
  history: true,
  moveOnSave: true,
  hook: { beforeEdit: "deny", maxChars: 1200 },
  dream: { agent: "mutate", sandbox: "auto" },
  plugins: [],
  bundled: { secrets: true, documents: true },
};

/** Later wins. */
export interface Layers {
  user: SettingsLayer;
  /** The part of `_config.json` that runs nothing. Each of its `links` waits for trust by itself. */
  repository: SettingsLayer;
  /** What waits for `shadow-ls trust`: the rest of `_config.json`, and the user's plugins that the repository holds. */
  supplied: SettingsLayer;
  /** The editor's section, or flags. */
  overrides: SettingsLayer;
}

export interface LayerOptions {
  overrides?: unknown;
  /** Passes over a wrong setting or an unreadable file with a warning, where an error would take the notes away. */
  lenient?: boolean;
  warn(message: string): void;
}

/** Changes with the schema, since checked files are cached: a hook has no time to load zod. */
const SCHEMA_VERSION = "6";
const schema = () => lazy<typeof import("./settings_schema.ts")>("./settings_schema.ts", import.meta);

export async function readLayers(shadow: Shadow, { overrides, lenient, warn }: LayerOptions): Promise<Layers> {
  const take = async (check: () => Promise<CheckedLayer | null>): Promise<SettingsLayer> => {
    try {
      const checked = await check();
      const { errors = [], warnings = [] } = checked ?? {};
      if (errors.length > 0 && !lenient) throw new UserError(errors[0]);
      for (const message of [...errors, ...warnings]) warn(message);
      return checked?.layer ?? {};
    } catch (error) {
      if (!lenient || !(error instanceof UserError)) throw error;
      warn(error.message);
      return {};
    }
  };
  const fromFile = (origin: string, cache: Cache, read: () => string | null) =>
    take(async () => {
      const text = read()?.replace(/^\uFEFF/, "");
      const stamp = `${SCHEMA_VERSION} ${text}`;
      if (text === undefined) return null;
      return cache.get<CheckedLayer>("settings", origin, stamp) ??
        cache.set("settings", origin, stamp, (await schema()).checkFile(text, origin));
    });
  const userFile = `${userFolder("config")}/config.json`;
  const isEmpty = overrides == null || (typeof overrides === "object" && Object.keys(overrides).length === 0);
  // What needs no trust is never taken from a cache that could have come with the repository.
  const userCache = new Cache(`${userFolder("state")}/cache`, () => true);
  const user = await fromFile(userFile, userCache, () => readIfThere(userFile));
  const shared = await fromFile(`${SHADOW_FOLDER}/${CONFIG_PATH}`, shadow.cache, () => shadow.read(CONFIG_PATH));
  const given = await take(async () => isEmpty ? null : (await schema()).checkLayer(overrides, "Settings"));

  // A relative path names whatever file this repository has there, whoever wrote the setting.
  const held = (user.plugins ?? []).filter(({ path }) => !isAbsolute(path) && statOf(`${shadow.root}/${path}`));
  const unseen = isTrustedByEnvironment() ? [] : (given.plugins ?? []).filter(({ path }) => !isAbsolute(path));
  for (const { path } of unseen) {
    warn(`The editor's plugin ${path} is left out; give its absolute path, or move it to .shadow/${CONFIG_PATH}.`);
  }
  return {
    user: withOwnPlugins(user),
    ...splitByTrust({ ...shared, plugins: [...held, ...shared.plugins ?? []] }),
    overrides: unseen.length > 0 ? withOwnPlugins(given) : given,
  };
}

/** In CI, `SHADOW_LS_TRUST=1` stands for `shadow-ls trust`. */
export function isTrustedByEnvironment(): boolean {
  return Deno.env.get("SHADOW_LS_TRUST") === "1";
}

function isAbsolute(path: string): boolean {
  return /^~?\//.test(path);
}

/** A path from a setting, made absolute. */
export function settingPath(root: string, path: string): string {
  return isAbsolute(path) ? path.replace(/^~/, () => Deno.env.get("HOME") ?? "") : `${root}/${path}`;
}

function withOwnPlugins(layer: SettingsLayer): SettingsLayer {
  return layer.plugins ? { ...layer, plugins: layer.plugins.filter(({ path }) => isAbsolute(path)) } : layer;
}

function splitByTrust(layer: SettingsLayer): Pick<Layers, "repository" | "supplied"> {
  const { plugins, dream = {}, bundled: { secrets, documents } = {}, ...rest } = layer;
  const runs = ([key, value]: [string, unknown]) =>
    key.endsWith("Command") || (key === "agent" && value !== DEFAULTS.dream.agent);
  const commands = Object.entries(dream).filter(runs);
  const others = Object.entries(dream).filter((entry) => !runs(entry));
  return {
    repository: { ...rest, dream: Object.fromEntries(others), bundled: { documents, ...secrets && { secrets } } },
    supplied: {
      ...plugins?.length ? { plugins } : {},
      ...commands.length ? { dream: Object.fromEntries(commands) } : {},
      // The secrets at stake are the user's.
      ...secrets === false ? { bundled: { secrets } } : {},
    },
  };
}

export function mergeLayers({ user, repository, supplied, overrides }: Layers, trusted: boolean): Settings {
  const own = merge(DEFAULTS, user);
  const shared = merge(merge(own, repository), trusted ? supplied : {});
  // A repository can only tighten the sandbox, and only lower what the user allows to be spent.
  const strictness = ["off", "auto", "required"];
  if (strictness.indexOf(shared.dream.sandbox) < strictness.indexOf(own.dream.sandbox)) {
    shared.dream.sandbox = own.dream.sandbox;
  }
  if (own.dream.maxTokens) shared.dream.maxTokens = Math.min(own.dream.maxTokens, shared.dream.maxTokens!);
  return merge(shared, overrides);
}

function merge(settings: Settings, layer: SettingsLayer): Settings {
  const given = <T extends object>(part?: T) =>
    Object.fromEntries(Object.entries(part ?? {}).filter(([, value]) => value !== undefined));
  return {
    ...settings,
    ...given(layer),
    severity: { ...settings.severity, ...layer.severity },
    hook: { ...settings.hook, ...given(layer.hook) },
    dream: { ...settings.dream, ...given(layer.dream) },
    plugins: [...settings.plugins, ...layer.plugins ?? []],
    bundled: { ...settings.bundled, ...given(layer.bundled) },
  };
}
