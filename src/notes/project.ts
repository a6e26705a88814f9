import { GitError } from "../errors.ts";
import { SHADOW_FOLDER } from "../format/paths.ts";
import { hasSparseRules } from "../git/left_out.ts";
import type { PluginHost } from "../plugin/host.ts";
import { openPlugins } from "../plugin/open.ts";
import { notCheckedOut } from "../store/checkout.ts";
import { Referrers } from "../store/referrers.ts";
import { type Layers, readLayers, type Settings } from "../store/settings.ts";
import type { Shadow } from "../store/shadow.ts";
import { Snapshots } from "../store/snapshots.ts";
import { Origins } from "./freshness/origins.ts";
import type { Codebase } from "../code/codebase.ts";
import { Past } from "../code/past.ts";
import { Sources } from "../code/sources.ts";
import { NoteFiles } from "./stored.ts";

/** One shadow, with all that is needed to answer questions about it. Every front door starts from one. */
export interface Project extends Codebase {
  settings: Settings;
  layers: Layers;
  /** The repository supplies something that would run, and is left out until `shadow-ls trust`. */
  awaitsTrust: boolean;
  plugins: PluginHost;
  files: NoteFiles;
  referrers: Referrers;
  origins: Origins;
  /** The namespace of its dreams, where that is another clone's to choose. */
  namespace?: string;
  /** Tells the user something, once however often it is called with the same words. */
  warn(message: string): void;
  /** For `catch`, where a reader can do without git's answer: names each cause once. Other errors are thrown on. */
  warnOfGit(error: unknown): null;
  close(): Promise<void>;
}

export interface ProjectOptions {
  /** The editor's `shadow` section, or settings made of flags. */
  overrides?: unknown;
  /** For editors and hooks: broken settings only warn, and referrers may come from a recent cache. */
  interactive?: boolean;
  /** From this `Date.now()` on, plugins from settings are passed over, as if they had failed. */
  pluginsUntil?: number;
  warn?(message: string): void;
}

/** A server's memory must stay flat. A command keeps every file that it reads, since notes name each other's files. */
const SOURCES_KEPT = 200;

export async function openProject(shadow: Shadow, options: ProjectOptions = {}): Promise<Project> {
  const { overrides, interactive = false } = options;
  const said = new Set<string>();
  const warn = (message: string) => {
    if (!said.has(message)) options.warn?.(message);
    said.add(message);
  };
  const causes = new Set<string>();
  const warnOfGit = (error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    const cause = error.reason.replace(/[0-9a-f/]{40,}/g, "");
    if (!causes.has(cause)) warn(`What rests on git's history is unknown, since ${error.message}`);
    causes.add(cause);
    return null;
  };
  const layers = await readLayers(shadow, { overrides, lenient: interactive, warn });
  const { settings, awaitsTrust, plugins } = await openPlugins(shadow, layers, warn, options.pluginsUntil);
  if (!interactive) await new Snapshots(shadow).takeOver();
  // A hook has no time to ask, unless the checkout is known to be sparse.
  const mayLackNotes = !interactive || (shadow.git && hasSparseRules(shadow.git));
  if (mayLackNotes && shadow.checkout.lacksPartOf(SHADOW_FOLDER)) {
    warn(`Notes may be missing: ${notCheckedOut(`some of ${SHADOW_FOLDER}/`)}`);
  }
  const past = new Past(shadow);
  return {
    shadow,
    settings,
    layers,
    awaitsTrust,
    plugins,
    files: new NoteFiles(shadow),
    referrers: new Referrers(shadow, interactive),
    sources: new Sources(shadow, past, plugins, interactive ? SOURCES_KEPT : Infinity),
    past,
    origins: new Origins(shadow, past),
    warn,
    warnOfGit,
    close: () => plugins.close(),
  };
}
