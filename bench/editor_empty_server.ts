/** The floor for the server's start: the library as servers usually take it, pushing no diagnostics. */
import process from "node:process";
import { createConnection } from "vscode-languageserver/node";

const connection = createConnection(process.stdin, process.stdout);
connection.onInitialize(() => ({ capabilities: {} }));
connection.onDidOpenTextDocument(({ textDocument: { uri, version } }) =>
  void connection.sendDiagnostics({ uri, version, diagnostics: [] })
);
connection.onHover(() => null);
connection.listen();
