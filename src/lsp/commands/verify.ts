import * as receipts from "../../dream/verify.ts";
import { oneLine } from "../../format/claim.ts";
import { placeOf, toDiscovery } from "../../notes/describe.ts";
import { plural } from "../../text.ts";
import { type Call, showResult } from "./call.ts";
import { notesHere } from "./choose.ts";

/** Replays one note's receipt; without an id, those at the symbol or in the file; and with no file, all. */
export async function verify(call: Call): Promise<unknown> {
  const { session, editor, served, project, file, argument: { id } } = call;
  const here = id === undefined && file !== null
    ? (await notesHere(call, ({ history }) => history.receipt !== null)).notes
    : null;
  const ids = id === undefined ? here?.map(({ id }) => id) : [id];
  const cancel = new AbortController();
  const signal = AbortSignal.any([cancel.signal, session.leaving]);
  const results = ids?.length === 0 ? [] : await editor.withProgress(
    "Replaying receipts",
    ({ count }) => receipts.verify(project, { ids, near: file ?? undefined, signal, onProgress: count }),
    () => cancel.abort(),
  );
  await session.refresh(served);
  await showResult(call, "verify.txt", describe(results, file));
  return {
    discoveries: results.map(({ note, outcome, reason }) => ({ ...toDiscovery(note), replay: { outcome, reason } })),
  };
}

function describe(results: receipts.Verified[], file: string | null): string {
  if (results.length === 0) return `No note ${file ? `on ${file} ` : ""}has a receipt to replay; dreams make them.`;
  const verdict = ({ note, reason }: receipts.Verified) => `${oneLine(reason)} The note is ${note.status}.`;
  if (results.length === 1) return verdict(results[0]);
  const counts = [...Map.groupBy(results, ({ note }) => note.status)].map(([status, { length }]) =>
    `${length} ${status}`
  );
  const details = results.map((result) =>
    `${placeOf(result.note)}: ${oneLine(result.note.text)}\n  ${verdict(result)}`
  );
  return [`${plural(results.length, "receipt")}: ${counts.join(", ")}.`, ...details].join("\n\n");
}
