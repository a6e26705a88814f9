import { oneLine } from "../../format/claim.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import { toDiscovery } from "../../notes/describe.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import * as tidying from "../../upkeep/meditate/mod.ts";
import { findNote } from "../../notes/find.ts";
import { plural } from "../../text.ts";
import { type Call, showResult } from "./call.ts";
import { done } from "./correct.ts";

const QUESTIONS = {
  "contradiction": "These may contradict each other; refute the false one by its code action:",
  "near-duplicate": "These may say the same; a code action on the better one merges them:",
};

export async function meditate(call: Call): Promise<unknown> {
  const { session, editor, served, project } = call;
  const { changes, pairs, disputed } = await editor.withProgress("Meditating", () => tidying.meditate(project));
  await session.refresh(served);
  const entry = ({ path, line, text }: Note) => `  ${SHADOW_FOLDER}/${path}:${line + 1}: ${oneLine(text)}`;
  const paragraphs = [
    `${plural(changes.length, "change")} made, ${plural(pairs.length + disputed.length, "question")} for you.`,
    changes.map(({ file, message }) => `${file}: ${message}`).join("\n"),
    ...pairs.map(({ kind, notes }) => [QUESTIONS[kind], ...notes.map(entry)].join("\n")),
    ...disputed.map((note) => `This is disputed; confirm or refute it:\n${entry(note)}`),
  ];
  await showResult(call, "meditate.txt", paragraphs.filter(Boolean).join("\n\n"));
  const listed = pairs.map(({ kind, notes }) => ({ kind, discoveries: notes.map(toDiscovery) }));
  return { changes, pairs: listed, disputed: disputed.map(toDiscovery) };
}

/** Merges the note `id` into the note `into`, whose text stays. Without them, it lists what could be merged. */
export async function merge(call: Call): Promise<unknown> {
  const { project, file, argument: { id, into } } = call;
  if (id === undefined || into === undefined) return await meditate(call);
  const [keep, drop] = await Promise.all([into, id].map((each) => findNote(project, each, file ?? undefined)));
  return await done(call, "Merged into", await tidying.mergeNotes(project, keep, drop));
}
