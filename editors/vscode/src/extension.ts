import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient, type LanguageClientOptions } from "vscode-languageclient/node";
import { dreamAboutChanges, dreamAboutProject, executeCommand } from "./commands.ts";
import { DreamStatus } from "./dream_status.ts";
import { program, section } from "./settings.ts";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const dreams = new DreamStatus();
  const outputChannel = window.createOutputChannel("shadow-ls", { log: true });
  const options: LanguageClientOptions = {
    documentSelector: [{ scheme: "file" }],
    outputChannel,
    initializationOptions: () => ({ shadow: section() }),
    middleware: {
      executeCommand,
      handleWorkDoneProgress: (token, progress, next) => dreams.take(token, progress) || next(token, progress),
      workspace: { configuration: ({ items }) => items.map(section) },
    },
  };
  let restarting = Promise.resolve();
  const restart = () => restarting = restarting.then(deactivate).then(() => dreams.clear()).then(() => start(options));
  const sendSettings = () =>
    client?.isRunning() &&
    client.sendNotification("workspace/didChangeConfiguration", { settings: { shadow: section() } });
  context.subscriptions.push(
    dreams,
    outputChannel,
    commands.registerCommand("shadow.restart", restart),
    commands.registerCommand("shadow.dreamProject", dreamAboutProject),
    commands.registerCommand("shadow.dreamChanges", dreamAboutChanges),
    workspace.onDidGrantWorkspaceTrust(sendSettings),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("shadow.path")) restart();
      else if (change.affectsConfiguration("shadow")) sendSettings();
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  await client?.stop().catch(() => {});
}

async function start(options: LanguageClientOptions): Promise<void> {
  const command = program();
  client = new LanguageClient("shadow", "shadow-ls", { command, args: ["serve"] }, options);
  await client.start().catch(() => {
    window.showErrorMessage(`${command} does not start; install shadow-ls, or set shadow.path in your user settings.`);
  });
}
