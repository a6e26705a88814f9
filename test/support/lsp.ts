import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import * as lsp from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";

/** A `Repo` will do. */
interface Folder {
  root: string;
  env: Record<string, string>;
}

interface Options {
  /** The editor's `shadow` section. */
  settings?: unknown;
  /** URIs; by default that of the root. */
  folders?: string[];
  capabilities?: lsp.ClientCapabilities;
  name?: string;
  env?: Record<string, string>;
  command?: string[];
}

/** Some text in the file, whose start is meant, or a position. */
type Place = string | lsp.Position;

const LAUNCHER = fileURLToPath(new URL("../../bin/shadow-ls", import.meta.url));
const CAPABILITIES = {
  window: { workDoneProgress: true, showDocument: { support: true } },
  workspace: { applyEdit: true, configuration: true, workspaceFolders: true },
};

/**
 * An editor that drives the real server over stdio: `await using client = await Client.start(repo)`.
 * Files are named relative to the repository's root. It is typed because the bench uses it too.
 */
export class Client {
  static async start(repo: Folder, options: Options = {}) {
    const client = new Client(repo, options);
    const { name = "test", capabilities = CAPABILITIES } = options;
    const folders = options.folders ?? [pathToFileURL(repo.root).href];
    client.server = await client.request("initialize", {
      processId: null,
      clientInfo: { name },
      rootUri: folders[0] ?? null,
      workspaceFolders: folders.map((uri) => ({ uri, name: uri })),
      capabilities,
    });
    await client.notify("initialized", {});
    return client;
  }

  server!: lsp.InitializeResult;
  /** What the server has sent. */
  messages: lsp.ShowMessageParams[] = [];
  shown: lsp.ShowDocumentParams[] = [];
  progress: object[] = [];
  logs: string[] = [];
  /** The last push for each URI. */
  published = new Map<string, lsp.PublishDiagnosticsParams>();
  buffers = new Map<string, TextDocument>();
  stderr = "";
  /** Answers showMessageRequest. */
  choose = (_actions: lsp.MessageActionItem[]): lsp.MessageActionItem | null => null;
  /** Answers shadow/input. */
  input = (_params: { title: string }): string | null => null;
  settings: unknown;
  child: ChildProcessWithoutNullStreams;
  exited: Promise<number | null>;
  #connection: lsp.MessageConnection;
  #waiting = new Set<() => void>();

  constructor(readonly repo: Folder, { settings = null, env = {}, command = [LAUNCHER, "serve"] }: Options) {
    this.settings = settings;
    const environment = { ...Deno.env.toObject(), ...repo.env, ...env };
    const child = this.child = spawn(command[0], command.slice(1), { cwd: repo.root, env: environment });
    child.stderr.on("data", (chunk) => this.stderr += chunk);
    this.exited = new Promise((resolve) => child.on("close", resolve));
    const connection = this.#connection = lsp.createMessageConnection(
      new lsp.StreamMessageReader(child.stdout),
      new lsp.StreamMessageWriter(child.stdin),
    );
    const handlers: Record<string, (params: never) => unknown> = {
      "textDocument/publishDiagnostics": (params: lsp.PublishDiagnosticsParams) =>
        this.published.set(params.uri, params),
      "window/showMessage": (params: lsp.ShowMessageParams) => this.messages.push(params),
      "window/logMessage": ({ message }: lsp.LogMessageParams) => this.logs.push(message),
      "window/showDocument": (params: lsp.ShowDocumentParams) => (this.shown.push(params), { success: true }),
      "window/showMessageRequest": ({ actions = [] }: lsp.ShowMessageRequestParams) => this.choose(actions),
      "window/workDoneProgress/create": ({ token }: lsp.WorkDoneProgressCreateParams) => {
        connection.onProgress(lsp.WorkDoneProgress.type, token, (value) => {
          this.progress.push({ token, ...value });
          this.#wake();
        });
      },
      "shadow/input": (params: { title: string }) => this.input(params),
      "workspace/configuration": () => [this.settings],
      "workspace/applyEdit": ({ edit }: lsp.ApplyWorkspaceEditParams) => this.#applyEdit(edit),
    };
    const handle = (method: string, params: unknown) => {
      const result = handlers[method]?.(params as never) ?? null;
      this.#wake();
      return result;
    };
    connection.onRequest(handle);
    connection.onNotification((method, params) => void handle(method, params));
    connection.onClose(() => connection.dispose());
    connection.listen();
  }

  request<T>(method: string, params: object = {}) {
    return this.#connection.sendRequest<T>(method, params);
  }

  notify(method: string, params: object = {}) {
    return this.#connection.sendNotification(method, params);
  }

  /** A URI stays as it is. */
  uri(file: string) {
    return /^\w+:/.test(file) ? file : pathToFileURL(join(this.repo.root, file)).href;
  }

  text(file: string) {
    return this.#buffer(file).getText();
  }

  position(file: string, place: Place) {
    if (typeof place !== "string") return place;
    const offset = this.text(file).indexOf(place);
    if (offset < 0) throw new Error(`${file} does not hold ${JSON.stringify(place)}`);
    return this.#buffer(file).positionAt(offset);
  }

  /** The text that a range covers. */
  covered(file: string, range: lsp.Range) {
    return this.#buffer(file).getText(range);
  }

  /** Opens a file, and gives its first diagnostics. */
  async open(file: string, text = new TextDecoder().decode(Deno.readFileSync(fileURLToPath(this.uri(file))))) {
    const uri = this.uri(file);
    this.published.delete(uri);
    this.buffers.set(uri, TextDocument.create(uri, "", 1, text));
    await this.notify("textDocument/didOpen", { textDocument: { uri, languageId: "", version: 1, text } });
    return await this.diagnostics(file);
  }

  /** Sends one change, and does not wait. */
  change(file: string, range: lsp.Range, text: string) {
    const buffer = this.#buffer(file);
    const contentChanges = [{ range, text }];
    TextDocument.update(buffer, contentChanges, buffer.version + 1);
    const textDocument = { uri: buffer.uri, version: buffer.version };
    return this.notify("textDocument/didChange", { textDocument, contentChanges });
  }

  /** Replaces some text in the buffer, and gives the diagnostics after that. */
  async edit(file: string, from: string, to: string) {
    const buffer = this.#buffer(file);
    const start = this.position(file, from);
    await this.change(file, { start, end: buffer.positionAt(buffer.offsetAt(start) + from.length) }, to);
    return await this.diagnostics(file);
  }

  save(file: string) {
    Deno.writeTextFileSync(fileURLToPath(this.uri(file)), this.text(file));
    return this.notify("textDocument/didSave", { textDocument: { uri: this.uri(file) } });
  }

  async close(file: string) {
    this.buffers.delete(this.uri(file));
    await this.notify("textDocument/didClose", { textDocument: { uri: this.uri(file) } });
    return await this.diagnostics(file);
  }

  /** Waits for diagnostics of the buffer's present version, that also pass `check` if it is given. */
  diagnostics(file: string, check = (_diagnostics: lsp.Diagnostic[]) => true) {
    const uri = this.uri(file);
    return this.until(() => `diagnostics of ${file}; the last: ${JSON.stringify(this.published.get(uri))}`, () => {
      const last = this.published.get(uri);
      return last && last.version === this.buffers.get(uri)?.version && check(last.diagnostics) && last.diagnostics;
    });
  }

  /** Waits for a message that matches, and takes it off the list. */
  async message(pattern: RegExp) {
    const find = () => this.messages.find(({ message }) => pattern.test(message));
    const found = await this.until(() => `${pattern} among ${JSON.stringify(this.messages)}`, find);
    this.messages.splice(this.messages.indexOf(found), 1);
    return found;
  }

  at<T>(method: string, file: string, place: Place) {
    return this.request<T>(method, { textDocument: { uri: this.uri(file) }, position: this.position(file, place) });
  }

  async hover(file: string, place: Place) {
    return (await this.at<{ contents: lsp.MarkupContent } | null>("textDocument/hover", file, place))?.contents.value ??
      null;
  }

  actions(file: string, place: Place, context = {}) {
    const start = this.position(file, place);
    const textDocument = { uri: this.uri(file) };
    const params = { textDocument, range: { start, end: start }, context: { diagnostics: [], ...context } };
    return this.request<lsp.CodeAction[]>("textDocument/codeAction", params);
  }

  /** The commands of the code actions, with those behind the last entry in its place. */
  async offers(file: string, place: Place): Promise<lsp.Command[]> {
    return (await this.actions(file, place))
      .flatMap(({ command }) => command!.command === "shadow.more" ? command!.arguments![0].actions : [command]);
  }

  /** Runs the code action whose title matches. */
  async act(file: string, place: Place, pattern: RegExp) {
    const offers = await this.offers(file, place);
    const offer = offers.find(({ title }) => pattern.test(title));
    if (!offer) throw new Error(`No ${pattern} among ${JSON.stringify(offers.map(({ title }) => title))}`);
    return await this.run(offer.command, ...offer.arguments!);
  }

  run(command: string, ...args: unknown[]) {
    return this.request("workspace/executeCommand", { command, arguments: args });
  }

  configure(settings: unknown) {
    this.settings = settings;
    return this.notify("workspace/didChangeConfiguration", { settings: { shadow: settings } });
  }

  /** Waits until `check` gives a truthy value, looking again whenever the server sends something. The limit ends a hang. */
  until<T>(what: () => string, check: () => T | false | undefined) {
    return new Promise<T>((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#waiting.delete(look);
        reject(new Error(`Gave up waiting for ${what()}\n${this.logs.join("\n")}\n${this.stderr}`));
      }, 60_000);
      const look = () => {
        const value = check();
        if (!value) return;
        clearTimeout(timer);
        this.#waiting.delete(look);
        resolve(value);
      };
      this.#waiting.add(look);
      look();
    });
  }

  /** Leaves as Neovim does, by closing stdin, and gives the exit code. */
  quit() {
    this.child.stdin.end();
    return this.exited;
  }

  /** Fails where the server has logged an error of its own. */
  async [Symbol.asyncDispose]() {
    await this.quit();
    const errors = [...this.logs, this.stderr].join("\n").trim();
    if (errors) throw new Error(`The server logged:\n${errors}`);
  }

  #buffer(file: string) {
    return this.buffers.get(this.uri(file))!;
  }

  #wake() {
    for (const look of this.#waiting) look();
  }

  #applyEdit({ changes = {} }: lsp.WorkspaceEdit) {
    for (const [uri, edits] of Object.entries(changes)) {
      for (const { range, newText } of edits) this.change(uri, range, newText);
    }
    return { applied: true };
  }
}
