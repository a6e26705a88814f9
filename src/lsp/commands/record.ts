import { TextDocument } from "vscode-languageserver-textdocument";
import { UserError } from "../../errors.ts";
import { printAnchor } from "../../format/anchor.ts";
import { type Label, LABELS, wordOf } from "../../format/vocabulary.ts";
import type { Draft } from "../../notes/write/draft.ts";
import { locate } from "../../code/locate.ts";
import { linesOf } from "../../code/sources.ts";
import recordNote from "../../ops/record.ts";
import type { Discovery } from "../../plugin/api.ts";
import { commentAt, symbolOfComment } from "../comment.ts";
import { uriOfPath } from "../../uris.ts";
import { anchorOf, type Call } from "./call.ts";
import { perform } from "./perform.ts";

export async function record(call: Call): Promise<Discovery | { draft: string } | null> {
  const { session, served, project, editor, argument } = call;
  if (argument.comment) return await recordComment(call);
  const { text = "", labels = [], alsoInvolves, ask, uri } = argument;
  let draft = { anchor: argument.anchor ?? printAnchor(await anchorOf(call)), text, labels, alsoInvolves };
  // A file that is merely open may be one that the user has never seen. A draft names its place before it records.
  if (argument.anchor === undefined && uri === undefined && (ask || (!call.position && text.trim() !== ""))) {
    for (const label of labels) wordOf("label", LABELS, label);
    throw new UserError("This needs a source file; put the cursor on the code that the note is about.");
  }
  if (text.trim() === "") draft.anchor = printAnchor(await locate(project, draft.anchor));
  if (text.trim() === "" && ask) {
    const title = `Record a ${labels.includes("bug") ? "bug in" : "note on"} ${draft.anchor}`;
    const answer = await editor.input(title, "+bug labels it; empty opens a draft");
    if (answer === null) return null;
    const [, words, rest] = /^((?:\s*\+[a-z]\S*)*)(.*)$/is.exec(answer)!;
    draft = { ...draft, text: rest.trim(), labels: [...labels, ...words.match(/(?<=(?:^|\s)\+)\S+/g) ?? []] };
  }
  if (draft.text.trim() === "") return { draft: uriOfPath(await session.drafts.start(served, { ...draft, text: "" })) };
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
  const { editor, project, project: { sources }, document, file, position } = call;
  const source = document && file !== null && sources.get(file);
  const version = document?.buffer.version ?? 0;
  const comment = source && position && await commentAt(project, source, position.line);
  if (!comment) throw new UserError('There is no "shadow:" comment on this line; type one.');
  const { uri } = document.buffer;
  const deletion = { range: comment.range, newText: "" };
  const symbol = symbolOfComment(await source.outline(), linesOf(source), comment)?.name ?? null;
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
