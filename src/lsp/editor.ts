import {
  type ClientCapabilities,
  type Connection,
  type InitializeParams,
  MessageType,
  ShowMessageNotification,
  type TextEdit,
} from "vscode-languageserver";
import { messageOf, UserError } from "../errors.ts";
import { oneLine, shorten } from "../format/claim.ts";
import { lineRange } from "../notes/findings.ts";
import { pathOfUri } from "../uris.ts";
import { withSettings } from "./advice.ts";

export interface OpenOptions {
  line?: number;
  /** Beside the code, so that closing it returns there. */
  aside?: boolean;
  /** In the program that the system has for it. */
  external?: boolean;
}

export interface Progress {
  report(message: string, percent?: number): void;
  /** As `report`, but throttled, for work that reports each file. */
  count(done: number, total: number): void;
  end(): void;
}

/** Neovim stops for "Press ENTER" after a message that does not fit beside its ruler, on 80 columns at the least. */
const NEOVIM_WIDTH = 66;
const REPORT_EVERY_MS = 100;

/** What we can do in the user's editor, with the differences between editors evened out. */
export class Editor {
  readonly capabilities: ClientCapabilities;
  readonly name: string;
  /** The ends of progress that are not sent yet. Helix clears its message line at each, so a message waits for them. */
  #endings = new Set<Promise<unknown>>();

  constructor(readonly connection: Connection, { capabilities, clientInfo }: InitializeParams) {
    this.capabilities = capabilities ?? {};
    this.name = clientInfo?.name.toLowerCase() ?? "";
  }

  say(message: string): void {
    this.#show(MessageType.Info, message);
  }

  warn(message: string): void {
    this.#show(MessageType.Warning, message);
  }

  /** Helix only logs a request's error, so a failure is a message. */
  fail(error: unknown): void {
    if (!(error instanceof UserError)) this.log(error);
    this.#show(MessageType.Error, withSettings(messageOf(error)));
  }

  log(error: unknown): void {
    this.connection.console.error(error instanceof Error && error.stack || messageOf(error));
  }

  /** Cuts a message whose end can be spared to what the editor shows without getting in the way. `ending` is kept. */
  brief(message: string, ending = ""): string {
    return shorten(oneLine(message), (this.name === "neovim" ? NEOVIM_WIDTH : 200) - ending.length) + ending;
  }

  /** It has many names, such as code-server, but its client always names this parser. */
  get isVsCode(): boolean {
    return this.capabilities.general?.markdown?.parser === "marked" || this.name.startsWith("visual studio code");
  }

  /** Opens a file, or else says where it is. */
  async open(uri: string, { line, aside, external }: OpenOptions = {}): Promise<void> {
    // Helix shows documents without saying that it can, and opens a focused split when asked not to take the focus.
    const takeFocus = !(aside && this.name === "helix");
    const selection = line === undefined ? undefined : lineRange(line);
    const params = external ? { uri, external } : { uri, takeFocus, selection };
    const shown = await this.connection.window.showDocument(params).catch(() => null);
    if (!shown?.success) this.say(`Open ${pathOfUri(uri)}${line ? `:${line + 1}` : ""}`);
  }

  get canAsk(): boolean {
    return this.capabilities.window?.showMessage !== undefined;
  }

  /** Lets the user pick one of some things, where `canAsk`. */
  async ask<T>(question: string, choices: T[], titleOf: (choice: T) => string): Promise<T | undefined> {
    const actions = choices.map((choice) => ({ title: titleOf(choice) }));
    const answer = await this.connection.window.showInformationMessage(question, ...actions);
    return choices[actions.findIndex(({ title }) => title === answer?.title)];
  }

  /** As `ask`, for what the user is free to ignore. Our extension shows it as buttons, where a question is a list. */
  async suggest(message: string, ...titles: string[]): Promise<string | undefined> {
    const actions = titles.map((title) => ({ title, isButton: true }));
    return (await this.connection.window.showInformationMessage(this.#plain(message), ...actions))?.title;
  }

  /** Asks for a line of text, which LSP has no request for: only where a command came with `ask`. Null if cancelled. */
  input(title: string, hint: string): Promise<string | null> {
    return this.connection.sendRequest("shadow/input", { title, hint });
  }

  /** Whether the editor made the edit. It refuses one for a version that the user has typed past. */
  async edit(uri: string, version: number, edit: TextEdit): Promise<boolean> {
    const change = this.capabilities.workspace?.workspaceEdit?.documentChanges
      ? { documentChanges: [{ textDocument: { uri, version }, edits: [edit] }] }
      : { changes: { [uri]: [edit] } };
    return (await this.connection.workspace.applyEdit(change).catch(() => null))?.applied ?? false;
  }

  /** Starts showing progress. The work need not wait for the editor to agree. */
  progress(title: string, onCancel?: () => void): Progress {
    const begun = this.connection.window.createWorkDoneProgress().then((reporter) => {
      reporter.begin(title, undefined, undefined, onCancel !== undefined);
      if (onCancel) reporter.token.onCancellationRequested(onCancel);
      return reporter;
    }, () => null);
    let last = 0;
    const report = (message: string, percent?: number) =>
      void begun.then((reporter) =>
        percent === undefined ? reporter?.report(message) : reporter?.report(percent, message)
      );
    return {
      report,
      count(done, total) {
        if (Date.now() - last < REPORT_EVERY_MS) return;
        last = Date.now();
        report(`${done}/${total}`, 100 * done / total);
      },
      end: () => {
        const ending = begun.then((reporter) => reporter?.done()).finally(() => this.#endings.delete(ending));
        this.#endings.add(ending);
      },
    };
  }

  async withProgress<T>(title: string, work: (progress: Progress) => Promise<T>, onCancel?: () => void): Promise<T> {
    const progress = this.progress(title, onCancel);
    try {
      return await work(progress);
    } finally {
      progress.end();
    }
  }

  refreshLenses(): void {
    if (!this.capabilities.workspace?.codeLens?.refreshSupport) return;
    this.connection.sendRequest("workspace/codeLens/refresh").catch(() => {});
  }

  /** In VS Code, a note's `[words](command:name)` would be a link that runs the command. */
  #plain(message: string): string {
    return this.isVsCode ? oneLine(message).replace(/\]\((?=https?:|command:|file:)/gi, "] (") : oneLine(message);
  }

  /** As a notification, since the library's own helpers send a request, which Helix refuses and Neovim blocks on. */
  #show(type: MessageType, message: string): void {
    const send = () =>
      this.connection.sendNotification(ShowMessageNotification.type, { type, message: this.#plain(message) });
    if (this.name === "helix" && this.#endings.size > 0) Promise.allSettled(this.#endings).then(send);
    else send();
  }
}
