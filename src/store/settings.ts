import { userFolder } from "../environment.ts";
import { UserError } from "../errors.ts";
import { readIfThere } from "../files.ts";
import { CONFIG_PATH, SHADOW_FOLDER } from "../format/paths.ts";
import type { Severity } from "../format/vocabulary.ts";
import { lazy } from "../lazy.ts";
import type { CheckedLayer, PluginSetting, SettingsLayer } from "./settings_schema.ts";
import type { Shadow } from "./shadow.ts";

export type { PluginSetting, SettingsLayer };

type DreamLayer = NonNullable<SettingsLayer["dream"]>;

export interface Settings {
  /** By finding code; a code that is not here has its default. */
  severity: Record<string, Severity | "off">;
  /** Null for never. */
  expireAfterDays: number | null;
  hook: Required<NonNullable<SettingsLayer["hook"]>>;
  dream: DreamLayer & Required<Pick<DreamLayer, "agent" | "sandbox">>;
  /** Those of every layer, so that a repository cannot turn the user's off. */
  plugins: PluginSetting[];
}

const DEFAULTS: Settings = {
  severity: {},
  expireAfterDays: 28,
  hook: { beforeEdit: "deny", maxChars: 1200 },
  dream: { agent: "mutate", sandbox: "auto" },
  plugins: [],
};

/** Later wins. */
export interface Layers {
  user: SettingsLayer;
  /** The part of `_config.json` that runs nothing. */
  repository: SettingsLayer;
  /** The part of `_config.json` that runs something, and so waits for `shadow-ls trust`. */
  supplied: SettingsLayer;
  /** The editor's section, or flags. */
  overrides: SettingsLayer;
}

export interface LayerOptions {
  overrides?: unknown;
  /** Passes over a broken layer with a warning, where an error would take the notes away. */
  lenient?: boolean;
  warn(message: string): void;
}

/** Changes with the schema, since checked files are cached: a hook has no time to load zod. */
const SCHEMA_VERSION = "1";
const schema = () => lazy<typeof import("./settings_schema.ts")>("./settings_schema.ts", import.meta);

export async function readLayers(shadow: Shadow, { overrides, lenient, warn }: LayerOptions): Promise<Layers> {
  const take = async (check: () => Promise<CheckedLayer | null>): Promise<SettingsLayer> => {
    try {
      const checked = await check();
      for (const warning of checked?.warnings ?? []) warn(warning);
      return checked?.layer ?? {};
    } catch (error) {
      if (!lenient || !(error instanceof UserError)) throw error;
      warn(error.message);
      return {};
    }
  };
  const fromFile = (origin: string, read: () => string | null) =>
    take(async () => {
      const text = read()?.replace(/^\uFEFF/, ""), stamp = `${SCHEMA_VERSION} ${text}`;
      if (text === undefined) return null;
      return shadow.cache.get<CheckedLayer>("settings", origin, stamp) ??
        shadow.cache.set("settings", origin, stamp, (await schema()).checkFile(text, origin));
    });
  const userFile = `${userFolder("config")}/config.json`;
  const isEmpty = overrides == null || (typeof overrides === "object" && Object.keys(overrides).length === 0);
  return {
    user: await fromFile(userFile, () => readIfThere(userFile)),
    ...splitByTrust(await fromFile(`${SHADOW_FOLDER}/${CONFIG_PATH}`, () => shadow.read(CONFIG_PATH))),
    overrides: await take(async () => isEmpty ? null : (await schema()).checkLayer(overrides, "Settings")),
  };
}

function splitByTrust({ plugins, dream = {}, ...rest }: SettingsLayer): Pick<Layers, "repository" | "supplied"> {
  const runs = ([key, value]: [string, unknown]) => key.endsWith("Command") || (key === "agent" && value !== "mutate");
  const commands = Object.entries(dream).filter(runs), others = Object.entries(dream).filter((entry) => !runs(entry));
  return {
    repository: { ...rest, dream: Object.fromEntries(others) },
    supplied: {
      ...plugins?.length ? { plugins } : {},
      ...commands.length ? { dream: Object.fromEntries(commands) } : {},
    },
  };
}

export function mergeLayers({ user, repository, supplied, overrides }: Layers, trusted: boolean): Settings {
  const own = merge(DEFAULTS, user), shared = merge(merge(own, repository), trusted ? supplied : {});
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
  };
}
