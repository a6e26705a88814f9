/** The client makes each of the server's commands one of VS Code's. This adds what only the editor knows. */
import { commands, window, workspace } from "vscode";
import type { Command, ExecuteCommandSignature } from "vscode-languageclient/node";
import { pick } from "./questions.ts";

const RUN_CODE = ["shadow.dream", "shadow.verify", "shadow.fix"];

interface Argument {
  uri?: string;
  position?: { line: number; character: number };
  actions?: Command[];
}

export async function executeCommand(
  command: string,
  [given]: (Argument | undefined)[],
  next: ExecuteCommandSignature,
): Promise<unknown> {
  const argument = given ?? here();
  if (RUN_CODE.includes(command) && !workspace.isTrusted) return void askForTrust();
  if (command === "shadow.dream" && !given && !argument.uri) {
    return void window.showErrorMessage("This needs a source file; put the cursor on the code to dream about.");
  }
  // The one that is picked comes through here too, so it waits for trust like any other.
  if (command === "shadow.more" && argument.actions) {
    const chosen = await pick("More from the shadow", argument.actions);
    return chosen && await commands.executeCommand(chosen.command, ...chosen.arguments ?? []);
  }
  // A code action says all that it needs, but for a note's words.
  return await next(command, [{ ...argument, ask: !given || command === "shadow.record" }]);
}

export function dreamAboutProject(): Thenable<unknown> {
  return commands.executeCommand("shadow.dream", {});
}

export function dreamAboutChanges(): Thenable<unknown> {
  return commands.executeCommand("shadow.dream", { since: "HEAD" });
}

/** The cursor's place; nothing outside a file, where the server goes by the last one. */
function here(): Argument {
  const editor = window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") return {};
  const { line, character } = editor.selection.active;
  return { uri: editor.document.uri.toString(), position: { line, character } };
}

async function askForTrust(): Promise<void> {
  const message = "Dreams, fixes and replays run this folder's code; trust the workspace first.";
  if (await window.showWarningMessage(message, "Manage Trust")) await commands.executeCommand("workbench.trust.manage");
}
