import * as corrections from "../../notes/write/correct.ts";
import { toDiscovery } from "../../notes/describe.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import type { Discovery } from "../../plugin/api.ts";
import type { Call } from "./call.ts";
import { chooseNote } from "./choose.ts";

const isOpen = (note: Note) => note.status !== "refuted";

export async function confirm(call: Call): Promise<Discovery | null> {
  const note = await chooseNote(call, "confirm", (note) => !note.orphaned && (isOpen(note) || !call.argument.position));
  return note && await done(call, "Confirmed", await corrections.confirm(call.project, note));
}

export async function refute(call: Call): Promise<Discovery | null> {
  const note = await chooseNote(call, "refute", isOpen);
  const { reason = call.argument.text } = call.argument;
  return note && await done(call, "Refuted", await corrections.refute(call.project, note, { reason }));
}

export async function resolve(call: Call): Promise<Discovery | null> {
  const note = await chooseNote(call, "mark as fixed", isOpen);
  const { reason = call.argument.text } = call.argument;
  return note && await done(call, "Marked as fixed", await corrections.resolve(call.project, note, { reason }));
}

export async function forget(call: Call): Promise<Discovery | null> {
  const note = await chooseNote(call, "forget");
  return note && await done(call, "Forgot", await corrections.forget(call.project, note));
}

export async function done({ session, editor, served, document }: Call, what: string, note: Note): Promise<Discovery> {
  await session.refresh(served);
  const reload = editor.name === "helix" && document?.shadowPath ? " (:reload shows it)" : "";
  editor.say(editor.brief(`${what}${reload}: ${note.text}`));
  return toDiscovery(note);
}
