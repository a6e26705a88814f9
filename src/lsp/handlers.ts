/** Every message that the server answers. What opening a file and typing do not need is loaded when first asked for. */
import { CodeActionKind, type ServerCapabilities, TextDocumentSyncKind } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { lazy } from "../lazy.ts";
import type { Position } from "../symbols/types.ts";
import { COMMANDS, PREFIX } from "./commands/names.ts";
import type { Document } from "./document.ts";
import { hover } from "./hover.ts";
import { codeLenses } from "./lenses.ts";
import type { Session } from "./session.ts";
import { pathOfUri } from "../uris.ts";

const ALL_FILES = { filters: [{ scheme: "file", pattern: { glob: "**" } }] };

export const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: { includeText: false } },
  hoverProvider: true,
  definitionProvider: true,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.Empty] },
  codeLensProvider: { resolveProvider: false },
  workspaceSymbolProvider: true,
  executeCommandProvider: { commands: COMMANDS.map((name) => PREFIX + name) },
  workspace: {
    workspaceFolders: { supported: true, changeNotifications: true },
    fileOperations: { didRename: ALL_FILES, didDelete: ALL_FILES },
  },
};

const actions = () => lazy<typeof import("./actions.ts")>("./actions.ts", import.meta);
const commands = () => lazy<typeof import("./commands/mod.ts")>("./commands/mod.ts", import.meta);
const shadowFile = () => lazy<typeof import("./shadow_file.ts")>("./shadow_file.ts", import.meta);
const renaming = () => lazy<typeof import("./commands/renames.ts")>("./commands/renames.ts", import.meta);
const symbols = () => lazy<typeof import("./workspace_symbols.ts")>("./workspace_symbols.ts", import.meta);

export function handleDocuments(session: Session): void {
  const { workspace, editor: { connection } } = session;
  const withDocument = <T>({ uri }: { uri: string }, use: (document: Document) => T, position?: Position): T | null => {
    const document = workspace.documents.get(uri);
    if (document && position) workspace.notice(document, position);
    return document ? use(document) : null;
  };
  connection.onDidOpenTextDocument(({ textDocument }) => {
    const { uri, languageId, version, text } = textDocument;
    withDocument(textDocument, (old) => workspace.close(old));
    session.opened(TextDocument.create(uri, languageId, version, text));
  });
  connection.onDidChangeTextDocument(({ textDocument, contentChanges }) => {
    withDocument(textDocument, (document) => {
      const last = contentChanges.at(-1);
      TextDocument.update(document.buffer, contentChanges, textDocument.version);
      session.edited(document, last && "range" in last ? last.range.start : undefined);
    });
  });
  connection.onDidSaveTextDocument(({ textDocument }) => {
    session.fileDrafts();
    withDocument(textDocument, (document) => session.saved(document));
  });
  connection.onDidCloseTextDocument(({ textDocument }) =>
    void withDocument(textDocument, (open) => session.closed(open))
  );

  connection.onHover(({ textDocument, position }) =>
    withDocument(textDocument, (open) => hover(open, position, session.editor.isVsCode), position)
  );
  connection.onCodeLens(({ textDocument }) => withDocument(textDocument, codeLenses));
  connection.onCodeAction((params) =>
    withDocument(params.textDocument, async (open) => (await actions()).codeActions(open, params), params.range.start)
  );
  connection.onDefinition(({ textDocument, position }) =>
    withDocument(textDocument, async (open) => (await shadowFile()).definition(workspace, open, position), position)
  );
}

export function handleWorkspace(session: Session): void {
  const { workspace, editor: { connection } } = session;
  const pathsOf = (items: { uri: string }[]) => items.flatMap(({ uri }) => pathOfUri(uri) ?? []);
  connection.onInitialized(() => workspace.settings.start());
  connection.onDidChangeConfiguration(({ settings }) => workspace.settings.changed(settings));
  connection.onNotification("workspace/didChangeWorkspaceFolders", ({ event: { added, removed } }) => {
    session.changedFolders(pathsOf(added), pathsOf(removed));
  });
  connection.onDidChangeWatchedFiles(({ changes }) => session.changedOnDisk(pathsOf(changes)));
  connection.workspace.onDidDeleteFiles(({ files }) => session.changedOnDisk(pathsOf(files)));
  connection.workspace.onDidRenameFiles(({ files }) => {
    const renames = files.map(({ oldUri, newUri }) => pathsOf([{ uri: oldUri }, { uri: newUri }]))
      .flatMap(([from, to]) => to ? [{ from, to }] : []);
    session.writing(renaming().then(({ followRenames }) => followRenames(session.display, renames)))
      .catch((error) => session.editor.fail(error));
  });
  connection.onWorkspaceSymbol(async ({ query }) => (await symbols()).workspaceSymbols(workspace, query));
  connection.onExecuteCommand(({ command, arguments: args }) =>
    session.writing(commands().then(({ execute }) => execute(session, command, args ?? [])))
  );
}
