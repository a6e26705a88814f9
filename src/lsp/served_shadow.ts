import { resolve } from "node:path";
import { userFolder } from "../environment.ts";
import { stampOf, statOf } from "../files.ts";
import { CONFIG_PATH } from "../format/paths.ts";
import { openProject, type Project } from "../notes/project.ts";
import { readGrant } from "../plugin/trust.ts";
import type { Shadow } from "../store/shadow.ts";
import { recover } from "../store/transaction.ts";
import { withSettings } from "./advice.ts";
import type { Editor } from "./editor.ts";
import { Lookout } from "./lookout.ts";

const AWAITS_TRUST = "This repository's plugins and commands wait for `shadow-ls trust`.";
const PATIENCE_MS = 1000;

/** One shadow that the editor works in, which need not exist yet. Its project is opened anew when settings change. */
export class ServedShadow {
  project: Promise<Project>;
  /** Whether the links from files to the notes that involve them are known. Opening a file does not wait for them. */
  isLinked = false;
  readonly lookout = new Lookout();
  /** The root as the editor spells it, which may be through a symlink. */
  spelledRoot: string;

  /** The files whose change calls for `reload`: settings and plugins' modules. `shadow-ls trust` touches the former. */
  inputs: string[] = [];

  #linking: Promise<void> | null = null;
  #isLinkQueued = false;
  #soon: Promise<unknown> | null = null;
  #stamp: string | null = null;
  #said = new Set<string>();

  constructor(readonly shadow: Shadow, private editor: Editor, overrides: Promise<unknown>) {
    this.spelledRoot = shadow.root;
    this.project = this.#open(overrides);
  }

  get draftsFolder(): string {
    return `${this.shadow.stateFolder}/drafts`;
  }

  /** One of `inputs` has changed since the project was opened. */
  get isOutdated(): boolean {
    return this.#stamp !== null && this.#stamp !== this.inputs.map(stampOfFile).join();
  }

  reload(overrides: Promise<unknown>): void {
    this.#stamp = null;
    const old = this.project;
    this.project = this.#open(overrides);
    this.isLinked = false;
    this.#soon = null;
    old.then((project) => project.close(), () => {});
  }

  /** Finds the links between files. Calls that are made while it is at work are served by one more run. */
  link(): Promise<void> {
    if (this.#isLinkQueued) return this.#linking!;
    this.#isLinkQueued = true;
    return this.#linking = Promise.allSettled([this.#linking]).then(async () => {
      this.#isLinkQueued = false;
      const { project } = this;
      await (await project).referrers.refreshGently();
      if (project === this.project) this.isLinked = true;
    });
  }

  /** Waits until the links are known, but for no more than `PATIENCE_MS`. */
  soonLinked(): Promise<unknown> {
    if (this.isLinked) return Promise.resolve();
    return this.#soon ??= Promise.race([this.link(), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  }

  async close(): Promise<void> {
    await (await this.project).close();
  }

  async #open(overrides: Promise<unknown>): Promise<Project> {
    const warn = (message: string) => {
      if (!this.#said.has(message)) this.editor.warn(withSettings(message));
      this.#said.add(message);
    };
    // Another process may hold the lock for long, and the notes can be read meanwhile.
    recover(this.shadow, (message) => this.editor.warn(message)).catch((error) => this.editor.log(error));
    const settings = await overrides;
    // Stamped before they are read, so that a change made meanwhile is not missed.
    const settingsFiles = [`${userFolder("config")}/config.json`, `${this.shadow.folder}/${CONFIG_PATH}`];
    const settingsStamps = settingsFiles.map(stampOfFile);
    const project = await openProject(this.shadow, { overrides: settings, interactive: true, warn });
    if (project.awaitsTrust) warn(AWAITS_TRUST);
    else this.#said.delete(AWAITS_TRUST);
    const modules = modulesOf(project);
    this.inputs = [...settingsFiles, ...modules];
    this.#stamp = [...settingsStamps, ...modules.map(stampOfFile)].join();
    return project;
  }
}

function modulesOf({ shadow, settings, layers }: Project): string[] {
  const needsTrust = Object.keys(layers.supplied).length > 0;
  const modules = needsTrust ? Object.values(readGrant(shadow)?.modules ?? {}).flatMap(Object.keys) : [];
  return [...settings.plugins.map(({ path }) => resolve(shadow.root, path)), ...modules];
}

function stampOfFile(file: string): string {
  return stampOf(statOf(file));
}
