/** A dream's artifacts, from the archive or else from its branch. */
import { isDreamId } from "../../format/dream_index.ts";
import { parseFrontmatter } from "../../format/frontmatter.ts";
import type { ReceiptRef } from "../../format/ledger.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import type { Project } from "../../notes/project.ts";
import { receiptSchema } from "../result.ts";
import type { Receipt } from "../types.ts";
import { decode } from "../../text.ts";
import { type Artifact, artifactPath, type Manifest, parseManifest } from "./manifest.ts";

/** A dream's id, with its branch's commit where it may not be archived yet. */
export interface DreamAddress {
  id: string;
  tip?: string | null;
}

/** ShadowFrog's validator refuses a patch without a line that opens as a diff's does. */
export const EMPTY_PATCH = "--- This dream changed no code.\n";

export async function readOnBranch({ past }: Project, tip: string, path: string): Promise<Uint8Array | null> {
  const blob = await past.idAt(tip, `${SHADOW_FOLDER}/${path}`);
  return blob ? await past.read(blob) : null;
}

async function readArtifact(project: Project, { id, tip }: DreamAddress, name: Artifact): Promise<Uint8Array | null> {
  if (!isDreamId(id)) return null;
  const path = artifactPath(id, name);
  return project.shadow.readBytes(path) ?? (tip ? await readOnBranch(project, tip, path) : null);
}

/** Null where there is none; a broken one is a `UserError`. */
export async function readManifest(project: Project, dream: DreamAddress): Promise<Manifest | null> {
  const bytes = await readArtifact(project, dream, "manifest.json");
  return bytes && parseManifest(dream.id, bytes);
}

/** The report's Markdown, without its frontmatter. */
export async function readReport(project: Project, dream: DreamAddress): Promise<string | null> {
  const bytes = await readArtifact(project, dream, "report.md");
  return bytes && parseFrontmatter(decode(bytes)).body;
}

/** What the dream changed since its parent's tip, or since the user's commit. Empty where it changed no code. */
export async function readPatch(project: Project, dream: DreamAddress): Promise<Uint8Array | null> {
  return withoutFiller(await readArtifact(project, dream, "patch.diff"));
}

export function withoutFiller(patch: Uint8Array | null): Uint8Array | null {
  const isFiller = patch?.length === EMPTY_PATCH.length && decode(patch) === EMPTY_PATCH;
  return isFiller ? new Uint8Array() : patch;
}

/** The receipt that a note's `history.receipt` points to; null where the archive does not have it. */
export async function readReceipt(project: Project, { dream, index, own }: ReceiptRef): Promise<Receipt | null> {
  if (dream === null) return receiptSchema.safeParse(own).data ?? null;
  return (await readManifest(project, { id: dream }))?.discoveries[index]?.receipt ?? null;
}
