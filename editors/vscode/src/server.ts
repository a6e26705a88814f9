import type { Disposable, Hover, Position, TextDocument } from "vscode";
import {
  CloseAction,
  ErrorAction,
  HoverRequest,
  LanguageClient,
  type LanguageClientOptions,
  ShowMessageRequest,
} from "vscode-languageclient/node";
import { problemWith, showProblem } from "./program.ts";
import { ask, input } from "./questions.ts";
import { program, section } from "./settings.ts";

/** A server that ends this often in this time is not started again unasked. */
const CRASHES = { most: 5, withinMs: 3 * 60_000 };

/** The language server, or else the reason why it is not running. */
export class Server {
  #client?: LanguageClient;
  #problem?: Disposable;
  #turn = Promise.resolve();
  #crashes: number[] = [];

  /** `own` are the commands that are not the server's. */
  constructor(private options: LanguageClientOptions, private own: string[], private onStop: () => void) {}

  restart(problem?: string): Promise<void> {
    return this.#turn = this.#turn.then(() => this.stop()).then(() => this.#start(problem));
  }

  async stop(): Promise<void> {
    this.#problem?.dispose();
    await this.#client?.dispose().catch(() => {});
    this.#client = this.#problem = undefined;
    this.onStop();
  }

  sendSettings(): void {
    if (!this.#client?.isRunning()) return;
    this.#client.sendNotification("workspace/didChangeConfiguration", { settings: { shadow: section() } });
  }

  async hover(document: TextDocument, position: Position): Promise<Hover | undefined> {
    const client = this.#client;
    if (!client?.isRunning() || document.uri.scheme !== "file") return;
    const params = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
    return client.protocol2CodeConverter.asHover(await client.sendRequest(HoverRequest.type, params));
  }

  async #start(known?: string): Promise<void> {
    const command = program();
    const problem = known ?? await problemWith(command);
    if (problem) return void (this.#problem = showProblem(problem, this.own));
    const client = this.#client = new LanguageClient("shadow", "shadow-ls", { command, args: ["serve"] }, {
      ...this.options,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => (this.#crashed(command), { action: CloseAction.DoNotRestart, handled: true }),
      },
    });
    client.onRequest(ShowMessageRequest.type, ask);
    client.onRequest("shadow/input", input);
    // The client has said why.
    await client.start().catch(() => {});
  }

  #crashed(command: string): void {
    this.#crashes = [...this.#crashes.filter((at) => Date.now() - at < CRASHES.withinMs), Date.now()];
    const isHopeless = this.#crashes.length >= CRASHES.most;
    const problem = isHopeless ? `${command} keeps ending; the output "shadow-ls" says why.` : undefined;
    setTimeout(() => this.restart(problem));
  }
}
