import { commands, env, type ExtensionContext, languages, Uri, window, workspace } from "vscode";
import type { LanguageClientOptions } from "vscode-languageclient/node";
import { dreamAboutChanges, dreamAboutProject, executeCommand } from "./commands.ts";
import { DreamStatus } from "./dream_status.ts";
import { Reports } from "./report.ts";
import { Server } from "./server.ts";
import { section } from "./settings.ts";

let server: Server;

export async function activate(context: ExtensionContext): Promise<void> {
  const dreams = new DreamStatus();
  const reports = new Reports();
  const outputChannel = window.createOutputChannel("shadow-ls", { log: true });
  const options: LanguageClientOptions = {
    documentSelector: [{ scheme: "file" }],
    outputChannel,
    initializationOptions: () => ({ shadow: section() }),
    middleware: {
      executeCommand,
      provideHover: () => null,
      handleWorkDoneProgress: (token, progress, next) => dreams.take(token, progress) || next(token, progress),
      workspace: { configuration: ({ items }) => items.map(section) },
      window: {
        async showDocument(params, token, next) {
          if (params.external && env.remoteName) return { success: await reports.open(Uri.parse(params.uri)) };
          return await next(params, token) as { success: boolean };
        },
      },
    },
  };
  const own = {
    "shadow.restart": () => server.restart(),
    "shadow.dreamProject": dreamAboutProject,
    "shadow.dreamChanges": dreamAboutChanges,
  };
  server = new Server(options, Object.keys(own), () => dreams.clear());
  context.subscriptions.push(
    dreams,
    reports,
    outputChannel,
    ...Object.entries(own).map(([name, run]) => commands.registerCommand(name, run)),
    // Hovers are ordered by how closely their selector fits, so this one comes below the language's own.
    languages.registerHoverProvider("*", { provideHover: (document, position) => server.hover(document, position) }),
    workspace.onDidGrantWorkspaceTrust(() => server.sendSettings()),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("shadow.path")) server.restart();
      else if (change.affectsConfiguration("shadow")) server.sendSettings();
    }),
  );
  await server.restart();
}

export function deactivate(): Promise<void> {
  return server.stop();
}
