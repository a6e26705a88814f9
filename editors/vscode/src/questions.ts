/** The server's questions. */
import { window } from "vscode";
import type { MessageActionItem, ShowMessageRequestParams } from "vscode-languageclient/node";

/** A list to pick from, since a button has room for two or three words. The server marks those that suit one. */
export async function ask({ message, actions = [] }: ShowMessageRequestParams): Promise<MessageActionItem | null> {
  if (actions.every(({ isButton }) => isButton)) {
    return await window.showInformationMessage(message, ...actions) ?? null;
  }
  return await pick(message, actions) ?? null;
}

export async function pick<T extends { title: string }>(title: string, choices: T[]): Promise<T | undefined> {
  // `$(name)` would be drawn as an icon.
  const items = choices.map((choice) => ({ label: choice.title.replaceAll("$(", "\\$("), choice }));
  return (await window.showQuickPick(items, { title, ignoreFocusOut: true }))
    ?.choice;
}

export async function input({ title, hint }: { title: string; hint: string }): Promise<string | null> {
  return await window.showInputBox({ title, placeHolder: hint, ignoreFocusOut: true }) ?? null;
}
