import { openProject, type Project } from "../knowledge/project.ts";
import type { Shadow } from "../store/shadow.ts";
import { recover } from "../store/transaction.ts";
import type { Editor } from "./editor.ts";

const AWAITS_TRUST = "This repository's plugins and commands wait for `shadow-ls trust`.";

/** One shadow that the editor works in, which need not exist yet. Its project is opened anew when settings change. */
export class Home {
  project: Promise<Project>;
  /** Whether it is known which notes involve which files. That takes a look at the whole shadow, so opening does not wait. */
  isLinked = false;
  /** The root as the editor spells it, which may be through a symlink. */
  spelledRoot: string;

  #linking: Promise<void> | null = null;
  #said = new Set<string>();

  constructor(readonly shadow: Shadow, private editor: Editor, overrides: Promise<unknown>) {
    this.spelledRoot = shadow.root;
    this.project = this.#open(overrides);
  }

  reload(overrides: Promise<unknown>): void {
    const old = this.project;
    this.project = this.#open(overrides);
    this.isLinked = false;
    this.#linking = null;
    old.then((project) => project.close(), () => {});
  }

  /** Finds the links between files, unless that is done or under way. With `again`, after a change to the shadow. */
  link({ again = false } = {}): Promise<void> {
    if (this.#linking && !again) return this.#linking;
    const { project } = this;
    return this.#linking = Promise.all([project, this.#linking?.catch(() => {})]).then(async ([{ links }]) => {
      await links.refreshGently();
      if (project === this.project) this.isLinked = true;
    });
  }

  async close(): Promise<void> {
    await (await this.project).close();
  }

  async #open(overrides: Promise<unknown>): Promise<Project> {
    const warn = (message: string) => {
      if (!this.#said.has(message)) this.editor.warn(message);
      this.#said.add(message);
    };
    // Another process may hold the lock for long, and the notes can be read meanwhile.
    recover(this.shadow).catch((error) => this.editor.log(error));
    const project = await openProject(this.shadow, { overrides: await overrides, interactive: true, warn });
    if (project.awaitsTrust) warn(AWAITS_TRUST);
    return project;
  }
}
