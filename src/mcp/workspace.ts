import { UserError } from "../errors.ts";
import { realPathOf, statOf } from "../files.ts";
import { type Anchor, parseAnchor } from "../format/anchor.ts";
import { checkedFile } from "../code/locate.ts";
import { openProject, type Project } from "../notes/project.ts";
import { Shadow } from "../store/shadow.ts";
import { recover } from "../store/transaction.ts";

/** The folder that the agent started us in. */
export class Workspace {
  constructor(private cwd: string, private warn: (message: string) => void) {}

  /** Opens the shadow nearest to an anchor for one call, so that each sees today's settings and notes. */
  async use<T>(near: string | undefined, work: (project: Project) => Promise<T>): Promise<T> {
    const shadow = Shadow.around(near === undefined ? this.cwd : this.#pathOf(near), this.cwd);
    await recover(shadow);
    const project = await openProject(shadow, { warn: this.warn });
    try {
      return await work(project);
    } finally {
      await project.close();
    }
  }

  /** Whether a path names the project itself, and no part of it. */
  isWhole(path: string): boolean {
    return !path.includes("\0") && realPathOf(path, this.cwd) === Shadow.around(this.cwd, this.cwd).root;
  }

  /** An anchor as a project names it. */
  anchorIn({ shadow }: Project, text: string): Anchor {
    const file = shadow.relative(this.#pathOf(text));
    if (file === null) throw outside(text, shadow.root);
    return { file: checkedFile(shadow, file), symbol: parseAnchor(text).symbol };
  }

  /** A model gives paths from its working folder, or from the shadow's root as it read them in our answers. */
  #pathOf(anchor: string): string {
    const { file } = parseAnchor(anchor);
    const { root, git } = Shadow.around(this.cwd, this.cwd);
    if (file === "" || file.includes("\0")) throw outside(anchor, root);
    const paths = [this.cwd, root].map((folder) => realPathOf(file, folder));
    const path = paths.find((path) => statOf(path)) ?? paths[1];
    if (![root, git?.top ?? root].some((top) => path.startsWith(`${top}/`))) throw outside(anchor, root);
    return path;
  }
}

function outside(anchor: string, root: string): UserError {
  return new UserError(`${JSON.stringify(anchor)} is no file of this project; give the path of one inside ${root}.`);
}
