/** What an operation runs in. Paths, anchors and ids are resolved here, for every door. */
import { checkedFile, checkedPackage } from "../../code/locate.ts";
import { UserError } from "../../errors.ts";
import { realPathOf, statOf } from "../../files.ts";
import { type Anchor, parseAnchor, printAnchor } from "../../format/anchor.ts";
import type { Actor } from "../../format/ledger.ts";
import { shadowPathOf } from "../../format/paths.ts";
import { packageOf } from "../../format/packages.ts";
import { findNote } from "../../notes/find.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import { openProject, type Project } from "../../notes/project.ts";
import type { SettingsLayer } from "../../store/settings.ts";
import { Shadow } from "../../store/shadow.ts";
import { recover } from "../../store/transaction.ts";

/** What a door knows of the one who calls. */
export interface Caller {
  actor: Actor;
  /** The folder that relative paths start from. */
  cwd: string;
  warn(message: string): void;
  progress?(what: string, done?: number, total?: number): void;
  /** Asked for only by work that can stop early and cleanly. */
  signal?(): AbortSignal;
  /** An editor's open project, with its unsaved buffers, which then stands for every path. */
  project?: Project;
  /** The source file that the user is in, where an id is looked for first. */
  near?: string;
}

/** Serves one call. Disposing of it closes the projects that it opened. */
export class Context {
  readonly actor: Actor;
  readonly cwd: string;
  #projects = new Map<string, Project>();

  constructor(readonly caller: Caller) {
    this.actor = caller.actor;
    this.cwd = caller.cwd;
  }

  /** For a quiet call on a project that is open already. */
  static within(project: Project, actor: Actor): Context {
    return new Context({ actor, project, cwd: project.shadow.root, warn: project.warn });
  }

  get signal(): AbortSignal | undefined {
    return this.caller.signal?.();
  }

  /** The caller's own shadow, for what must work without its settings. */
  get shadow(): Shadow {
    return this.caller.project?.shadow ?? Shadow.around(this.cwd, this.cwd);
  }

  progress = (what: string, done?: number, total?: number): void => this.caller.progress?.(what, done, total);

  /** A progress callback for work that only counts. */
  counting(what = "Reading code"): (done: number, total: number) => void {
    return (done, total) => this.progress(what, done, total);
  }

  /** The project of the nearest shadow above a path. `overrides` are settings that the input gives. */
  async project(path = ".", overrides?: SettingsLayer): Promise<Project> {
    const { project: held, warn } = this.caller;
    if (held && !overrides) return held;
    const shadow = held?.shadow ?? Shadow.around(realPathOf(path, this.cwd), this.cwd);
    const key = JSON.stringify([shadow.root, overrides]);
    if (!this.#projects.has(key)) {
      await recover(shadow, warn);
      const editors = held?.layers.overrides;
      const all = editors ? { ...editors, ...overrides, dream: { ...editors.dream, ...overrides?.dream } } : overrides;
      const project = await openProject(shadow, { overrides: all, warn });
      if (project.awaitsTrust && project.layers.supplied.plugins) {
        warn("This repository's plugins are left out until you allow them with `shadow-ls trust`.");
      }
      this.#projects.set(key, project);
    }
    return this.#projects.get(key)!;
  }

  /** Reads an anchor, and opens the project that it is in. */
  async anchor(text: string): Promise<{ project: Project; anchor: Anchor }> {
    const project = await this.project(packageOf(text) === null ? this.#pathOf(text) : ".");
    return { project, anchor: this.anchorIn(project, text) };
  }

  /** An anchor as a project names it. */
  anchorIn({ shadow }: Project, text: string): Anchor {
    if (packageOf(text) !== null) return checkedPackage(parseAnchor(text));
    const file = shadow.relative(this.#pathOf(text));
    if (file === null) throw outside(text, shadow);
    return { file: checkedFile(shadow, file), symbol: parseAnchor(text).symbol };
  }

  /** As `anchor`, but it may name a folder; and where it names a whole project, there is no `scope`. */
  async scope(text = ".", overrides?: SettingsLayer): Promise<{ project: Project; scope?: string }> {
    const { file, symbol } = parseAnchor(text);
    const path = this.#pathOf(file || ".", { isScope: true });
    const project = await this.project(path, overrides);
    const inside = path === project.shadow.root ? "" : project.shadow.relative(path);
    if (inside === null || project.shadow.git?.top !== this.shadow.git?.top) throw outside(text, this.shadow, true);
    return { project, scope: printAnchor({ file: inside, symbol }) || undefined };
  }

  /** The note that an id means. Its `file` picks a package's own shadow. */
  async note({ id, file }: { id: string; file?: string }): Promise<{ project: Project; note: Note }> {
    const project = await this.project(file === undefined || packageOf(file) !== null ? "." : this.#pathOf(file));
    return { project, note: await findNote(project, id, this.caller.near) };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#projects.values()].map((project) => project.close()));
  }

  /**
   * A path starts from the caller's folder; or, if only that fits, from the shadow's root, as our answers print it. It may
   * pick a shadow below or above this one, and never leads out of the repository.
   */
  #pathOf(anchor: string, { isScope = false } = {}): string {
    const { file } = parseAnchor(anchor);
    const { shadow } = this;
    if (file === "" || file.includes("\0")) throw outside(anchor, shadow);
    const paths = [this.cwd, shadow.root].map((folder) => realPathOf(file, folder));
    const isKnown = (path: string) => statOf(path) || shadow.info(shadowPathOf(shadow.relative(path) ?? ""));
    const path = paths.find(isKnown) ?? paths[0];
    const holds = (top: string) => (isScope && path === top) || path.startsWith(top.replace(/\/?$/, "/"));
    if (![shadow.root, shadow.git?.top ?? shadow.root].some(holds)) throw outside(anchor, shadow, isScope);
    return path;
  }
}

function outside(anchor: string, { root }: Shadow, isScope = false): UserError {
  const problem = isScope
    ? "is outside this project; give a scope"
    : "is no file of this project; give the path of one";
  return new UserError(`${JSON.stringify(parseAnchor(anchor).file)} ${problem} inside ${root}.`);
}
