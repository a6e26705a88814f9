import { TextDocument } from "vscode-languageserver-textdocument";
import { UserError } from "../../errors.ts";
import { printAnchor } from "../../format/anchor.ts";
import type { Label } from "../../format/vocabulary.ts";
import type { Draft } from "../../notes/write/draft.ts";
import { locate } from "../../code/locate.ts";
import recordNote from "../../ops/record.ts";
import type { Discovery } from "../../plugin/api.ts";
import { commentOn, symbolOfComment } from "../comment.ts";
import { uriOfPath } from "../../uris.ts";
import { anchorOf, type Call } from "./call.ts";
import { perform } from "./perform.ts";

export async function record(call: Call): Promise<Discovery | { draft: string }> {
  const { session, served, project, argument: { text = "", labels, alsoInvolves, comment } } = call;
  if (comment) return await recordComment(call);
  const draft = { anchor: call.argument.anchor ?? printAnchor(await anchorOf(call)), text, labels, alsoInvolves };
  if (text.trim() === "") {
    const anchor = printAnchor(await locate(project, draft.anchor));
    return { draft: uriOfPath(await session.drafts.start(served, { ...draft, anchor, text: "" })) };
  }
  try {
    return await store(call, draft);
  } catch (error) {
    // What the user typed must outlive the refusal.
    await session.drafts.start(served, draft).catch(() => {});
    throw error;
  }
}

/** The comment is deleted only once its note is stored. */
async function recordComment(call: Call): Promise<Discovery> {
  const { editor, project: { sources }, document, file, position } = call;
  const text = document?.buffer.getText() ?? "";
  const lines = text.split(/\r\n?|\n/);
  const comment = position && commentOn(lines, position.line);
  if (!document || !comment || file === null) {
    throw new UserError('There is no "shadow:" comment on this line; type one.');
  }
  const { uri, version } = document.buffer;
  const deletion = { range: comment.range, newText: "" };
  const symbol = symbolOfComment(await sources.get(file)!.outline(), lines, comment)?.name ?? null;
  const draft = { anchor: printAnchor({ file, symbol }), text: comment.text, labels: comment.labels };

  // The note is about the code without the comment.
  sources.setBuffer(file, sources.of(file, TextDocument.applyEdits(document.buffer, [deletion])));
  const discovery = await store(call, draft).finally(() => document.edited());
  const isDeleted = document.buffer.version === version && await editor.edit(uri, version, deletion);
  if (!isDeleted) editor.warn("Recorded the note; delete its comment yourself.");
  await call.session.refresh(call.served);
  return discovery;
}

function store(call: Call, { anchor, text, labels, alsoInvolves }: Draft & { anchor: string }): Promise<Discovery> {
  return perform(call, recordNote, { anchor, text, labels: labels as Label[], alsoInvolves });
}
