/** The floor for the server's start-up: the same library, answering an opened file with no diagnostics. */
import process from "node:process";
import { createConnection } from "vscode-languageserver/node";

const connection = createConnection(process.stdin, process.stdout);
connection.onInitialize(() => ({ capabilities: {} }));
connection.onDidOpenTextDocument(({ textDocument: { uri, version } }) => {
  connection.sendDiagnostics({ uri, version, diagnostics: [] });
});
connection.listen();
