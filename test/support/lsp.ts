import { spawn } from "node:child_process";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { LAUNCHER } from "./repo.ts";

const CAPABILITIES = {
  window: { workDoneProgress: true, showDocument: { support: true } },
  workspace: { applyEdit: true, configuration: true, workspaceFolders: true },
};

/**
 * An editor that drives the real server over stdio: `await using client = await Client.start(repo)`.
 * Files are named relative to the repository's root. A place is some text in the file: its start is the position.
 */
export class Client {
  /** Options: `settings` (the `shadow` section), `folders` (URIs), `capabilities`, `name`, `env`, `command`. */
  static async start(repo, options = {}) {
    const client = new Client(repo, options), { name = "test", capabilities = CAPABILITIES } = options;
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

  /** What the server has sent: `{type, message}`, showDocument's parameters, `$/progress` values, and log lines. */
  messages = [];
  shown = [];
  progress = [];
  logs = [];
  /** The last push for each URI. */
  published = new Map();
  buffers = new Map();
  stderr = "";
  /** Answers showMessageRequest. */
  choose = (_actions) => null;
  #waiting = new Set();

  constructor(repo, { settings = null, env = {}, command = [LAUNCHER, "serve"] }) {
    this.repo = repo;
    this.settings = settings;
    const environment = { ...Deno.env.toObject(), ...repo.env, ...env };
    this.child = spawn(command[0], command.slice(1), { cwd: repo.root, env: environment });
    this.child.stderr.on("data", (chunk) => this.stderr += chunk);
    this.exited = new Promise((resolve) => this.child.on("close", resolve));
    const connection = this.connection = createMessageConnection(
      new StreamMessageReader(this.child.stdout),
      new StreamMessageWriter(this.child.stdin),
    );
    const handlers = {
      "textDocument/publishDiagnostics": (params) => void this.published.set(params.uri, params),
      "window/showMessage": (params) => void this.messages.push(params),
      "window/logMessage": ({ message }) => void this.logs.push(message),
      "window/showDocument": (params) => (this.shown.push(params), { success: true }),
      "window/showMessageRequest": ({ actions }) => this.choose(actions),
      "window/workDoneProgress/create": ({ token }) => {
        connection.onProgress({}, token, (value) => {
          this.progress.push({ token, ...value });
          this.#wake();
        });
      },
      "workspace/configuration": () => [this.settings],
      "workspace/applyEdit": ({ edit }) => this.#applyEdit(edit),
    };
    const handle = (method, params) => {
      const result = handlers[method]?.(params) ?? null;
      this.#wake();
      return result;
    };
    connection.onRequest(handle);
    connection.onNotification(handle);
    connection.onClose(() => connection.dispose());
    connection.listen();
  }

  request(method, params) {
    return this.connection.sendRequest(method, params);
  }

  notify(method, params) {
    return this.connection.sendNotification(method, params);
  }

  /** A URI stays as it is. */
  uri(file) {
    return /^\w+:/.test(file) ? file : pathToFileURL(this.repo.path(file)).href;
  }

  text(file) {
    return this.buffers.get(this.uri(file)).getText();
  }

  position(file, place) {
    if (typeof place !== "string") return place;
    const offset = this.text(file).indexOf(place);
    if (offset < 0) throw new Error(`${file} does not hold ${JSON.stringify(place)}`);
    return this.buffers.get(this.uri(file)).positionAt(offset);
  }

  /** The text that a range covers. */
  covered(file, range) {
    return this.buffers.get(this.uri(file)).getText(range);
  }

  /** Opens a file, and gives its first diagnostics. */
  async open(file, text = new TextDecoder().decode(Deno.readFileSync(fileURLToPath(this.uri(file))))) {
    const uri = this.uri(file);
    this.published.delete(uri);
    this.buffers.set(uri, TextDocument.create(uri, "", 1, text));
    await this.notify("textDocument/didOpen", { textDocument: { uri, languageId: "", version: 1, text } });
    return await this.diagnostics(file);
  }

  /** Sends one change, and does not wait. */
  change(file, range, text) {
    const buffer = this.buffers.get(this.uri(file)), contentChanges = [{ range, text }];
    TextDocument.update(buffer, contentChanges, buffer.version + 1);
    const textDocument = { uri: buffer.uri, version: buffer.version };
    return this.notify("textDocument/didChange", { textDocument, contentChanges });
  }

  /** Replaces some text in the buffer, and gives the diagnostics after that. */
  async edit(file, from, to) {
    const buffer = this.buffers.get(this.uri(file)), start = this.position(file, from);
    await this.change(file, { start, end: buffer.positionAt(buffer.offsetAt(start) + from.length) }, to);
    return await this.diagnostics(file);
  }

  save(file) {
    Deno.writeTextFileSync(fileURLToPath(this.uri(file)), this.text(file));
    return this.notify("textDocument/didSave", { textDocument: { uri: this.uri(file) } });
  }

  async close(file) {
    this.buffers.delete(this.uri(file));
    await this.notify("textDocument/didClose", { textDocument: { uri: this.uri(file) } });
    return await this.diagnostics(file);
  }

  /** Waits for diagnostics of the buffer's present version, that also pass `check` if it is given. */
  diagnostics(file, check = (_diagnostics) => true) {
    const uri = this.uri(file);
    return this.until(() => `diagnostics of ${file}; the last: ${JSON.stringify(this.published.get(uri))}`, () => {
      const last = this.published.get(uri);
      return last && last.version === this.buffers.get(uri)?.version && check(last.diagnostics) && last.diagnostics;
    });
  }

  /** Waits for a message that matches, and takes it off the list. */
  async message(pattern) {
    const find = () => this.messages.find(({ message }) => pattern.test(message));
    const found = await this.until(() => `${pattern} among ${JSON.stringify(this.messages)}`, find);
    this.messages.splice(this.messages.indexOf(found), 1);
    return found;
  }

  at(method, file, place) {
    return this.request(method, { textDocument: { uri: this.uri(file) }, position: this.position(file, place) });
  }

  async hover(file, place) {
    return (await this.at("textDocument/hover", file, place))?.contents.value ?? null;
  }

  actions(file, place, context = {}) {
    const start = this.position(file, place), textDocument = { uri: this.uri(file) };
    const params = { textDocument, range: { start, end: start }, context: { diagnostics: [], ...context } };
    return this.request("textDocument/codeAction", params);
  }

  /** Runs the code action whose title matches. */
  async act(file, place, pattern) {
    const actions = await this.actions(file, place), action = actions.find(({ title }) => pattern.test(title));
    if (!action) throw new Error(`No ${pattern} among ${JSON.stringify(actions.map(({ title }) => title))}`);
    return await this.run(action.command.command, ...action.command.arguments);
  }

  run(command, ...args) {
    return this.request("workspace/executeCommand", { command, arguments: args });
  }

  configure(settings) {
    this.settings = settings;
    return this.notify("workspace/didChangeConfiguration", { settings: { shadow: settings } });
  }

  /** Waits until `check` gives a truthy value, looking again whenever the server sends something. The limit ends a hang. */
  until(what, check) {
    return new Promise((resolve, reject) => {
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

  #wake() {
    for (const look of this.#waiting) look();
  }

  #applyEdit({ changes }) {
    for (const [uri, edits] of Object.entries(changes)) {
      for (const { range, newText } of edits) this.change(uri, range, newText);
    }
    return { applied: true };
  }
}
