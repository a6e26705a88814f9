import { Buffer } from "node:buffer";
import { type Diagnostic, PublishDiagnosticsNotification } from "vscode-languageserver";
import { unlessRefused } from "../errors.ts";
import { realPathOf } from "../files.ts";
import type { Finding } from "../plugin/api.ts";
import { findingsOf, type Refusal, refusalDiagnostic, toDiagnostic } from "./diagnostics.ts";
import type { Document } from "./document.ts";
import { Encoded } from "./stdio.ts";
import type { Workspace } from "./workspace.ts";

/** Up to this many diagnostics cost an editor nothing to take again. */
const FEW = 100;
const PAUSE_MS = 150;

/** Pushes diagnostics. Keystrokes that arrive while one push is being worked out are answered by the next, together. */
export class Publisher {
  /** True where only typing has happened since the last push. */
  #due = new Map<Document, boolean>();
  #sent = new WeakMap<Document, Finding[]>();
  #pauses = new WeakMap<Document, ReturnType<typeof setTimeout>>();
  #running = new Map<Document, Promise<void>>();
  /** Each push holds all of a file's diagnostics, and few of them differ from the last. */
  #items = new WeakMap<Finding, Uint8Array>();
  /** By a draft's path: why it was not recorded. */
  #refusals = new Map<string, Refusal | undefined>();

  constructor(private workspace: Workspace) {}

  /**
   * Settles once the editor has been sent what the document shows. Editors move marks along with the text, so after a
   * `keystroke` that only moves many diagnostics, the push waits for a pause.
   */
  publish(document: Document, { keystroke = false } = {}): Promise<void> {
    clearTimeout(this.#pauses.get(document));
    this.#due.set(document, keystroke && (this.#due.get(document) ?? true));
    if (!this.#running.has(document)) this.#running.set(document, this.#catchUp(document));
    return this.#running.get(document)!;
  }

  setRefusal(spelledPath: string, refusal: Refusal | undefined): void {
    const path = realPathOf(spelledPath);
    if (!refusal && !this.#refusals.get(path)) return;
    this.#refusals.set(path, refusal);
    const document = this.workspace.at(path);
    if (document) this.publish(document);
  }

  clear(uri: string): void {
    this.workspace.editor.connection.sendDiagnostics({ uri, diagnostics: [] });
  }

  async #catchUp(document: Document): Promise<void> {
    do {
      await new Promise((resolve) => setImmediate(resolve));
      const mayWait = this.#due.get(document)!;
      this.#due.delete(document);
      await this.#send(document, mayWait).catch((error) => this.workspace.editor.log(error));
    } while (this.#due.has(document));
    this.#running.delete(document);
  }

  async #send(document: Document, mayWait: boolean): Promise<void> {
    const { workspace } = this;
    const { uri, version } = document.buffer;
    const findings = await findingsOf(document).catch(unlessRefused([]));
    if (workspace.documents.get(uri) !== document || document.buffer.version !== version) return;
    if (mayWait && findings.length > FEW && sayTheSame(findings, this.#sent.get(document) ?? [])) {
      this.#pauses.set(document, setTimeout(() => this.publish(document), PAUSE_MS));
      return;
    }
    this.#sent.set(document, findings);
    const { isVsCode } = workspace.editor;
    const uris = new Map<string, string>();
    const uriOf = (file: string) => uris.get(file) ?? uris.set(file, workspace.uriOf(document.served, file)).get(file)!;
    const items = findings.map((finding) =>
      this.#items.get(finding) ?? this.#items.set(finding, itemOf(toDiagnostic(finding, uriOf, isVsCode))).get(finding)!
    );
    const refusal = this.#refusals.get(document.path);
    if (refusal) items.push(itemOf(refusalDiagnostic(refusal)));
    if (items.length > 0) items[0] = items[0].subarray(",".length);
    const opening = Buffer.from(`{"uri":${JSON.stringify(uri)},"version":${version ?? null},"diagnostics":[`);
    const params = new Encoded([opening, ...items, Buffer.from("]}")]);
    await workspace.editor.connection.sendNotification(PublishDiagnosticsNotification.method, params);
  }
}

/** Whether two lists of findings differ in nothing but their places. */
function sayTheSame(now: Finding[], before: Finding[]): boolean {
  return now.length === before.length && now.every(({ id, code, severity, message }, at) => {
    const other = before[at];
    return id === other.id && code === other.code && severity === other.severity && message === other.message;
  });
}

/** A diagnostic as JSON, with the comma that goes before it in an array. */
function itemOf(diagnostic: Diagnostic): Uint8Array {
  return Buffer.from(`,${JSON.stringify(diagnostic)}`);
}
