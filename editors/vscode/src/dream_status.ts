import { commands, type Disposable, StatusBarAlignment, window } from "vscode";
import type {
  ProgressToken,
  WorkDoneProgressBegin,
  WorkDoneProgressEnd,
  WorkDoneProgressReport,
} from "vscode-languageclient/node";

/** The title of a campaign's progress. */
const DREAMING = "Dreaming";
const MENU = "shadow.dreamMenu";

/** The status bar's item: how far a campaign has come, and a menu on a click. */
export class DreamStatus implements Disposable {
  #item = window.createStatusBarItem("dreams", StatusBarAlignment.Left);
  #menu = commands.registerCommand(MENU, () => this.#showMenu());
  #running = new Map<ProgressToken, string>();

  constructor() {
    Object.assign(this.#item, { name: "Shadow dreams", tooltip: "shadow-ls", command: MENU });
    this.clear();
    this.#item.show();
  }

  /** Whether this progress is shown here alone. An end always goes on to the client, which waits for it. */
  take(token: ProgressToken, progress: WorkDoneProgressBegin | WorkDoneProgressReport | WorkDoneProgressEnd): boolean {
    if (progress.kind === "begin" ? progress.title !== DREAMING : !this.#running.has(token)) return false;
    if (progress.kind === "end") this.#running.delete(token);
    else this.#running.set(token, progress.message ?? "Planning");
    this.#draw();
    return progress.kind !== "end";
  }

  clear(): void {
    this.#running.clear();
    this.#draw();
  }

  dispose(): void {
    this.#item.dispose();
    this.#menu.dispose();
  }

  #draw(): void {
    const work = [...this.#running.values()].join("; ");
    this.#item.text = work ? `$(sync~spin) ${DREAMING}: ${work}` : "$(beaker) Dream";
  }

  async #showMenu(): Promise<void> {
    const chosen = await window.showQuickPick([
      this.#running.size > 0
        ? { label: "Cancel Dreams", command: "shadow.dreamCancel" }
        : { label: "Dream About the Project", command: "shadow.dreamProject" },
      { label: "Show Dream Status", command: "shadow.dreamStatus" },
      { label: "Open the Report", command: "shadow.report" },
    ]);
    if (chosen) await commands.executeCommand(chosen.command);
  }
}
