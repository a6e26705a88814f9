import documents from "../../plugins/documents.ts";
import secrets from "../../plugins/secrets.ts";
import { lazy } from "../lazy.ts";
import { isTrustedByEnvironment, type Layers, mergeLayers, type Settings } from "../store/settings.ts";
import type { Shadow } from "../store/shadow.ts";
import { PluginHost } from "./host.ts";
import { inProcess } from "./member.ts";
import type { Grant } from "./trust.ts";

const trust = () => lazy<typeof import("./trust.ts")>("./trust.ts", import.meta);
const isolation = () => lazy<typeof import("./isolated.ts")>("./isolated.ts", import.meta);

/** Works out what may run, and gives the settings and the plugins that follow from that. It starts no process. */
export async function openPlugins(
  shadow: Shadow,
  layers: Layers,
  warn: (message: string) => void,
  until?: number,
): Promise<{ settings: Settings; awaitsTrust: boolean; plugins: PluginHost }> {
  const needsGrant = Object.keys(layers.supplied).length > 0 && !isTrustedByEnvironment();
  const grant = needsGrant ? await validGrant(shadow, layers) : null;
  const awaitsTrust = needsGrant && !grant;
  const settings = mergeLayers(layers, !awaitsTrust);
  const { root } = shadow;
  const isolated = await Promise.all(settings.plugins.map(async (setting) => {
    const modules = layers.supplied.plugins?.includes(setting) ? grant?.modules[setting.path] : undefined;
    return new (await isolation()).IsolatedPlugin(setting, { root, modules, warn, until });
  }));
  // They come last: others get to outline a document first, and nothing is added to a note after it is redacted.
  const bundled = [...settings.bundled.documents ? [documents] : [], ...settings.bundled.secrets ? [secrets] : []];
  const members = [...isolated, ...bundled.map((plugin) => inProcess(plugin, root))];
  return { settings, awaitsTrust, plugins: new PluginHost(members, { severity: settings.severity, warn }) };
}

async function validGrant(shadow: Shadow, { supplied }: Layers): Promise<Grant | null> {
  const { covers, readGrant } = await trust();
  const grant = readGrant(shadow);
  return grant && await covers(grant, supplied) ? grant : null;
}
