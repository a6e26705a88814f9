/** What the dreams of one process share: the project, its settings, the sandbox and the judges' checkouts. */
import type { Project } from "../../notes/project.ts";
import type { Settings } from "../../store/settings.ts";
import { checkCanMark } from "../archive/origin.ts";
import { Judge } from "../evidence/judge.ts";
import { openSandbox, type Sandbox } from "../machine/sandbox.ts";

export class DreamResources {
  #idle: Judge[] = [];

  private constructor(readonly project: Project, readonly settings: Settings["dream"], readonly sandbox: Sandbox) {}

  static async open(project: Project, settings: Settings["dream"]): Promise<DreamResources> {
    checkCanMark();
    return new DreamResources(project, settings, await openSandbox(settings.sandbox, project.warn));
  }

  /** A judge for one dream. Its checkout then goes to the next dream, since making one is the slow part. */
  borrowJudge(): { judge: Judge } & Disposable {
    const { project: { shadow: { root } }, sandbox, settings: { setupCommand } } = this;
    const judge = this.#idle.pop() ?? new Judge({ root, sandbox, setupCommand });
    return { judge, [Symbol.dispose]: () => void this.#idle.push(judge) };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#idle.splice(0).map((judge) => judge.close()));
  }
}
