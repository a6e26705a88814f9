/** What a repository would run, for a person to look over. */
import { type Layers, type PluginSetting, settingPath } from "../store/settings.ts";
import type { Shadow } from "../store/shadow.ts";
import { listModules } from "./deno.ts";
import { covers, type Grant, readGrant } from "./trust.ts";

export interface ReviewedPlugin extends PluginSetting {
  /** Its local modules, itself first. The states compare them with what was last trusted. */
  modules: { file: string; state: "new" | "changed" | "trusted" | "missing" }[];
  /** The packages and URLs that it imports. */
  remote: string[];
}

export interface Review {
  plugins: ReviewedPlugin[];
  /** The other settings that wait for trust, such as `dream.testCommand`. */
  settings: Record<string, unknown>;
  /** Whether all of this is trusted already, digests included. */
  isTrusted: boolean;
  /** For `writeGrant`. It holds what was shown, so that a change made meanwhile is not trusted. */
  grant: Grant;
}

export async function review(
  shadow: Shadow,
  { supplied, repository: { links = [] } }: Layers,
  digests: string[],
): Promise<Review> {
  const old = readGrant(shadow);
  const grant: Grant = { supplied, modules: Object.create(null), digests, links };
  const plugins: ReviewedPlugin[] = [];
  for (const setting of supplied.plugins ?? []) {
    const { modules, remote } = await listModules(settingPath(shadow.root, setting.path));
    const stateOf = (path: string, digest: string | null) => {
      const before = old?.modules[setting.path]?.[path];
      return digest === null ? "missing" : !before ? "new" : before === digest ? "trusted" : "changed";
    };
    grant.modules[setting.path] = modules;
    plugins.push({
      ...setting,
      modules: Object.entries(modules).map(([path, digest]) => (
        { file: shadow.relative(path) ?? path, state: stateOf(path, digest) }
      )),
      remote,
    });
  }
  const settings = (["dream", "bundled"] as const).flatMap((group) =>
    Object.entries(supplied[group] ?? {}).map(([key, value]) => [`${group}.${key}`, value])
  );
  const isCovered = Object.keys(supplied).length === 0 || (old !== null && await covers(old, supplied));
  const isTrusted = isCovered && digests.every((digest) => old?.digests.includes(digest)) &&
    links.every((link) => old?.links.includes(link));
  if (links.length > 0) settings.push(["links", links]);
  return { plugins, settings: Object.fromEntries(settings), isTrusted, grant };
}
