/**
 * VS Code holds back a restricted setting only where it is written under its own key, and lets it through inside
 * `"shadow": { … }`. So each value is read from the places that may set it, and from no other.
 */
import { workspace } from "vscode";
import manifest from "../package.json" with { type: "json" };

const KEYS = Object.keys(manifest.contributes.configuration.properties).filter((key) => key !== "shadow.path");
const RESTRICTED = manifest.capabilities.untrustedWorkspaces.restrictedConfigurations;

type Section = Record<string, unknown>;

export function program(): string {
  return workspace.getConfiguration().inspect<string>("shadow.path")?.globalValue || "shadow-ls";
}

/** What the user has set. Defaults are left out, since they would override `.shadow/_config.json`. */
export function section(): Section {
  const settings: Section = {};
  const configuration = workspace.getConfiguration();
  for (const key of KEYS) {
    const { globalValue, workspaceValue } = configuration.inspect(key)!;
    const counts = workspaceValue !== undefined && (workspace.isTrusted || !RESTRICTED.includes(key));
    const value = counts ? configuration.get(key) : globalValue;
    if (value === undefined || value === "") continue;
    const [, name, field] = key.split(".");
    settings[name] = field ? { ...settings[name] as Section, [field]: value } : value;
  }
  return settings;
}
