import { UserError } from "../../errors.ts";
import { realPathOf, writeAtomically } from "../../files.ts";
import type { Anchor } from "../../format/anchor.ts";
import { isSafePath, SHADOW_FOLDER, sourceOf } from "../../format/paths.ts";
import { linesOf } from "../../code/sources.ts";
import type { Project } from "../../notes/project.ts";
import type { Position } from "../../symbols/types.ts";
import type { Document } from "../document.ts";
import type { Editor } from "../editor.ts";
import type { ServedShadow } from "../served_shadow.ts";
import type { Session } from "../session.ts";
import { symbolMeant } from "../symbol_under.ts";
import { pathOfUri, uriOfPath } from "../../uris.ts";
import type { Argument } from "./argument.ts";

const KEPT_PAGES = 20;

/** One run of a command: its argument, and the place that it is about. */
export interface Call {
  name: string;
  session: Session;
  editor: Editor;
  served: ServedShadow;
  project: Project;
  argument: Argument;
  /** The source file: the one named, or the one whose shadow is named, or else the one that the user was last seen in. */
  file: string | null;
  position?: Position;
  document?: Document;
}

export async function callOf(session: Session, name: string, given: Argument): Promise<Call> {
  const { workspace, editor } = session;
  const { focus } = workspace;
  const named = given.uri && pathOfUri(given.uri);
  // From a draft or a page, the code that the user came from is meant.
  const argument = named && workspace.ownerOf(named) ? { ...given, uri: undefined, position: undefined } : given;
  const uri = argument.uri ?? focus?.document.uri;
  const document = uri === undefined ? undefined : workspace.find(uri);
  const path = uri === undefined ? null : pathOfUri(uri);
  if (uri !== undefined && path === null) throw new UserError("This buffer is no file; save it in a project first.");
  const fallback = [...workspace.documents.values()].at(-1)?.served ?? workspace.folderShadows()[0];
  const served = document?.served ?? (path === null ? fallback : workspace.shadowOf(path));
  if (!served) throw new UserError("No folder is open; open a file of the project first.");
  const project = await served.project;
  await Promise.all(workspace.documentsIn(served).map((open) => open.attach()));

  const relative = path && served.shadow.relative(realPathOf(path));
  const inShadow = `${SHADOW_FOLDER}/`;
  const file = relative?.startsWith(inShadow) ? sourceOf(relative.slice(inShadow.length)) : relative;
  const position = file !== relative ? undefined : argument.position ?? (argument.uri ? undefined : focus?.position);
  return {
    name,
    session,
    editor,
    served,
    project,
    argument,
    file: file && isSafePath(file) ? file : null,
    position,
    document,
  };
}

/** The symbol at the call's position, or else its file. */
export async function anchorOf({ project, file, position }: Call): Promise<Anchor> {
  if (file === null) throw new UserError("This needs a source file; open one first.");
  const source = position && project.sources.get(file);
  return { file, symbol: source ? symbolMeant(await source.outline(), linesOf(source), position)?.name ?? null : null };
}

/** Shows what is too long for a message, in a file outside the working tree. */
export async function showPage(
  { editor, served }: Call,
  name: string,
  text: string,
): Promise<void> {
  // Helix does not reload a file, so each page has a folder of its own.
  const folder = `${served.shadow.stateFolder}/pages`;
  const path = `${folder}/${Date.now().toString(36)}/${name}`;
  writeAtomically(path, `${text.trimEnd()}\n`);
  const old = [...Deno.readDirSync(folder)].map(({ name }) => name).sort().slice(0, -KEPT_PAGES);
  for (const name of old) Deno.removeSync(`${folder}/${name}`, { recursive: true });
  await editor.open(uriOfPath(path), { aside: true });
}
