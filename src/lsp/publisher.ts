import { Buffer } from "node:buffer";
import { setImmediate } from "node:timers";
import { type Diagnostic, PublishDiagnosticsNotification } from "vscode-languageserver/node";
import { unlessRefused } from "../errors.ts";
import { realPathOf } from "../files.ts";
import type { Finding } from "../plugin/api.ts";
import { findingsOf, refusalDiagnostic, toDiagnostic } from "./diagnostics.ts";
import type { Document } from "./document.ts";
import { Encoded } from "./stdio.ts";
import type { Workspace } from "./workspace.ts";

/** Pushes diagnostics. Keystrokes that arrive while one push is being worked out are answered by the next, together. */
export class Publisher {
  #due = new Set<Document>();
  #running = new Map<Document, Promise<void>>();
  /** Each push holds all of a file's diagnostics, and few of them differ from the last. */
  #items = new WeakMap<Finding, Uint8Array>();
  /** By a draft's path: why it was not recorded. */
  #refusals = new Map<string, string | undefined>();

  constructor(private workspace: Workspace) {}

  /** Settles once the editor has been sent what the document shows now. */
  publish(document: Document): Promise<void> {
    this.#due.add(document);
    if (!this.#running.has(document)) this.#running.set(document, this.#catchUp(document));
    return this.#running.get(document)!;
  }

  setRefusal(path: string, message: string | undefined): void {
    if (this.#refusals.get(path) === message) return;
    this.#refusals.set(path, message);
    const document = this.workspace.at(realPathOf(path));
    if (document) this.publish(document);
  }

  clear(uri: string): void {
    this.workspace.editor.connection.sendDiagnostics({ uri, diagnostics: [] });
  }

  async #catchUp(document: Document): Promise<void> {
    do {
      await new Promise((resolve) => setImmediate(resolve));
      this.#due.delete(document);
      await this.#send(document).catch((error) => this.workspace.editor.log(error));
    } while (this.#due.has(document));
    this.#running.delete(document);
  }

  async #send(document: Document): Promise<void> {
    const { workspace } = this;
    const { uri, version } = document.buffer;
    const findings = await findingsOf(document).catch(unlessRefused([]));
    if (workspace.documents.get(uri) !== document || document.buffer.version !== version) return;
    const uris = new Map<string, string>();
    const uriOf = (file: string) => uris.get(file) ?? uris.set(file, workspace.uriOf(document.served, file)).get(file)!;
    const items = findings.map((finding) =>
      this.#items.get(finding) ?? this.#items.set(finding, itemOf(toDiagnostic(finding, uriOf))).get(finding)!
    );
    const refusal = this.#refusals.get(document.path);
    if (refusal) items.push(itemOf(refusalDiagnostic(refusal)));
    if (items.length > 0) items[0] = items[0].subarray(",".length);
    const opening = Buffer.from(`{"uri":${JSON.stringify(uri)},"version":${version ?? null},"diagnostics":[`);
    const params = new Encoded([opening, ...items, Buffer.from("]}")]);
    await workspace.editor.connection.sendNotification(PublishDiagnosticsNotification.method, params);
  }
}

/** As it stands in a JSON array, after another. */
function itemOf(diagnostic: Diagnostic): Uint8Array {
  return Buffer.from(`,${JSON.stringify(diagnostic)}`);
}
