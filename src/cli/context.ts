import { UserError } from "../errors.ts";
import { type Anchor, parseAnchor } from "../format/anchor.ts";
import { checkedFile } from "../code/locate.ts";
import { openProject, type Project } from "../notes/project.ts";
import type { SettingsLayer } from "../store/settings.ts";
import { Shadow } from "../store/shadow.ts";
import { recover } from "../store/transaction.ts";
import { print, warn } from "./terminal.ts";

/** What every command starts from. */
export class Context {
  #projects = new Map<string, Project>();

  constructor(readonly json: boolean) {}

  /** The project of the nearest shadow above a path, or above the working directory. `overrides` are settings from flags. */
  async project(path = ".", overrides?: SettingsLayer): Promise<Project> {
    const shadow = Shadow.around(path, ".");
    const key = JSON.stringify([shadow.root, overrides]);
    if (!this.#projects.has(key)) {
      await recover(shadow);
      const project = await openProject(shadow, { overrides, warn });
      if (project.awaitsTrust && project.layers.supplied.plugins) {
        warn("This repository's plugins are left out until you allow them with `shadow-ls trust`.");
      }
      this.#projects.set(key, project);
    }
    return this.#projects.get(key)!;
  }

  /** Reads an anchor whose path is relative to the working directory, and opens the project that it is in. */
  async anchor(text: string): Promise<{ project: Project; anchor: Anchor }> {
    const { file } = parseAnchor(text);
    const here = Shadow.around(".", ".");
    // An anchor picks a shadow below or above this one, and never leads out of the repository.
    const top = new Shadow(here.git?.top ?? here.root);
    if (top.relative(file) === null && here.relative(file) === null) throw outside(file, here);
    const project = await this.project(file);
    return { project, anchor: anchorIn(project, text) };
  }

  /** Prints a result: as JSON with `--json`, and else as `text` has it. */
  report(value: unknown, text: () => string | string[]): void {
    const output = this.json
      ? JSON.stringify(value, null, Deno.stdout.isTerminal() ? 2 : 0)
      : [text()].flat().join("\n");
    if (output) print(output);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#projects.values()].map((project) => project.close()));
  }
}

/** An anchor typed relative to the working directory, as the project names it. */
export function anchorIn({ shadow }: Project, text: string): Anchor {
  const { file, symbol } = parseAnchor(text);
  const relative = file === "" ? null : shadow.relative(file);
  if (relative === null) throw outside(file, shadow);
  return { file: checkedFile(shadow, relative), symbol };
}

function outside(file: string, { root }: Shadow): UserError {
  return new UserError(`${JSON.stringify(file)} is no file of this project; give the path of one inside ${root}.`);
}
