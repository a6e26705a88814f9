import {
  type Connection,
  type DidChangeTextDocumentParams,
  type InitializeResult,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import manifest from "../../package.json" with { type: "json" };
import { Editor } from "./editor.ts";
import { hover } from "./hover.ts";
import { Session } from "./session.ts";
import { connectToStdio } from "./stdio.ts";

/** How long pending writes get once the editor has gone. One that is cut short is finished by the next run. */
const GRACE_MS = 1800;

/** Serves one editor on stdio until it leaves, and gives the exit code. */
export async function serve(): Promise<number> {
  const { connection, closed } = connectToStdio(), exit = Promise.withResolvers<void>();
  let session: Session | undefined, isShutDown = false;
  connection.onInitialize((params): InitializeResult => {
    listen(connection, session = new Session(new Editor(connection, params), params));
    return {
      serverInfo: { name: "shadow-ls", version: manifest.version },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        hoverProvider: true,
      },
    };
  });
  connection.onShutdown(async () => {
    isShutDown = true;
    await session?.finishWrites();
  });
  connection.onNotification("exit", () => exit.resolve());
  // One failure in the background must not take the notes away from every file.
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    console.error(event.reason);
  });
  connection.listen();

  await Promise.race([exit.promise, closed]);
  await Promise.race([exit.promise.then(() => session?.close()), new Promise((end) => setTimeout(end, GRACE_MS))]);
  return isShutDown ? 0 : 1;
}

function listen(connection: Connection, session: Session): void {
  const { workspace } = session, documentOf = ({ uri }: { uri: string }) => workspace.documents.get(uri);
  connection.onInitialized(() => workspace.settings.start());
  connection.onDidChangeConfiguration(({ settings }) => workspace.settings.changed(settings));
  connection.onDidOpenTextDocument(({ textDocument: { uri, languageId, version, text } }) => {
    const old = documentOf({ uri });
    if (old) workspace.close(old);
    session.opened(TextDocument.create(uri, languageId, version, text));
  });
  connection.onDidChangeTextDocument(({ textDocument, contentChanges }: DidChangeTextDocumentParams) => {
    const document = documentOf(textDocument), last = contentChanges.at(-1);
    if (!document) return;
    TextDocument.update(document.buffer, contentChanges, textDocument.version);
    session.edited(document, last && "range" in last ? last.range.start : undefined);
  });
  connection.onDidSaveTextDocument(({ textDocument }) => {
    const document = documentOf(textDocument);
    if (document) session.saved(document);
  });
  connection.onDidCloseTextDocument(({ textDocument }) => {
    const document = documentOf(textDocument);
    if (document) session.closed(document);
  });
  connection.onHover(({ textDocument, position }) => {
    const document = documentOf(textDocument);
    return document ? hover(document, position) : null;
  });
}
