/** The client makes each of the server's commands one of VS Code's. This adds what only the editor knows. */
import { commands, window, workspace } from "vscode";
import type { ExecuteCommandSignature } from "vscode-languageclient/node";

const RUN_CODE = ["shadow.dream", "shadow.verify", "shadow.fix"];

interface Argument {
  uri?: string;
  position?: { line: number; character: number };
  text?: string;
  labels?: string[];
  comment?: boolean;
}

export async function executeCommand(
  command: string,
  [argument = here()]: Argument[],
  next: ExecuteCommandSignature,
): Promise<unknown> {
  if (RUN_CODE.includes(command) && !workspace.isTrusted) return void askForTrust();
  if (command !== "shadow.record" || argument.text || argument.comment) return await next(command, [argument]);
  const answer = await window.showInputBox({
    title: "Record a note",
    prompt: "Begin with +bug or +security for a label. Empty opens a draft.",
    ignoreFocusOut: true,
  });
  if (answer === undefined) return;
  const [, words, text] = /^((?:\s*\+[a-z]\S*)*)(.*)$/is.exec(answer)!;
  const labels = [...argument.labels ?? [], ...words.split(/\s+/).filter(Boolean).map((word) => word.slice(1))];
  return await next(command, [{ ...argument, text: text.trim(), labels }]);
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
