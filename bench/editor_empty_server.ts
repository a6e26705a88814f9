/** The floor for the server's times: the same library, pushing no diagnostics, or those that it is told to repeat. */
import process from "node:process";
import { createConnection, type Diagnostic } from "vscode-languageserver/node";

const connection = createConnection(process.stdin, process.stdout);
connection.onInitialize(() => ({ capabilities: {} }));
let diagnostics: Diagnostic[] = [];
const push = ({ textDocument: { uri, version } }: { textDocument: { uri: string; version: number } }) =>
  void connection.sendDiagnostics({ uri, version, diagnostics });
connection.onRequest("repeat", (params: { diagnostics: Diagnostic[] }) => void (diagnostics = params.diagnostics));
connection.onDidOpenTextDocument(push);
connection.onDidChangeTextDocument(push);
connection.listen();
