/** `manifest.json`: ShadowFrog's fields, with ours beside them. */
import { z } from "zod";
import { messageOf, UserError } from "../../errors.ts";
import { DREAMS_FOLDER } from "../../format/paths.ts";
import { DREAM_CATEGORIES, VERDICTS } from "../../format/vocabulary.ts";
import { type Receipt, receiptSchema } from "../result.ts";
import { decodeExactly } from "../../text.ts";

export const MANIFEST_VERSION = 1;
export const ARTIFACTS = ["manifest.json", "report.md", "patch.diff"] as const;

export type Artifact = typeof ARTIFACTS[number];

export function artifactPath(id: string, name: Artifact): string {
  return `${DREAMS_FOLDER}/${id}/${name}`;
}

/** Agents write `null` for an empty list, and one item for a list of one. */
const listOf = <T extends z.ZodType>(item: T) => z.preprocess((value) => [value ?? []].flat(), z.array(item));
const text = (fallback = "") => z.string().nullish().transform((value) => value?.trim() || fallback);
const wordOf = <const T extends readonly string[]>(words: T, gap: string) =>
  z.string().transform((word) => word.trim().toLowerCase().replace(/[\s_-]+/g, gap)).pipe(z.enum(words));
const labels = listOf(z.string()).transform((all) =>
  all.flatMap((each) => each.split(",")).map((label) => label.trim().toLowerCase()).filter(Boolean)
);
/** A bare string stands for an entry with only that text. */
const entry = <T extends z.ZodType>(schema: T) =>
  z.preprocess((value) => typeof value === "string" ? { text: value } : value, schema);

/** Statuses, sources and labels are checked note by note, so that one wrong value loses no other note. */
const claimed = { text: text(), status: text("verified"), source: text("exploration"), labels };

const manifestSchema = z.object({
  dream_id: z.string(),
  branch: text(),
  parent_branch: text(),
  base_branch: text(),
  parent_dream_id: text(),
  builds_on: listOf(z.string()).catch([]),
  category: wordOf(DREAM_CATEGORIES, " "),
  verdict: wordOf(VERDICTS, "_"),
  title: text(),
  discoveries: listOf(entry(z.object({
    ...claimed,
    op: text("add"),
    anchor: text(),
    also_involves: listOf(z.string()),
    // A receipt of a later version, or one in another tool's shape, is ignored.
    receipt: (receiptSchema.loose() as z.ZodType<Receipt>).optional().catch(undefined),
  }))),
  cross_cutting: listOf(
    entry(z.object({ ...claimed, slug: text(), title: text(), category: text("behavior"), refs: listOf(z.string()) })),
  ),
  shadow_ls: z.object({
    version: z.literal(MANIFEST_VERSION, "it is from a later shadow-ls, so upgrade"),
    /** The user's commit at the root of the dream's chain. */
    base: z.string(),
    /** The commit that `patch.diff` applies to. */
    start: z.string(),
    /** For a child: the SHA-256 of the patches that lead to `start`. */
    inherited: z.string().optional(),
    agent: z.string(),
    reason: text(),
    targets: listOf(z.string()),
    skipped: listOf(z.object({ target: z.string(), reason: z.string() })),
    spend: z.object({ tokens: z.number(), costUsd: z.number().nullable() }).optional(),
  }).optional(),
});

export type Manifest = z.output<typeof manifestSchema>;

/** Reads the manifest of the dream `id`. One that cannot be used is a `UserError` that names the field. */
export function parseManifest(id: string, bytes: Uint8Array): Manifest {
  const refusal = (cause: string) => new UserError(`The manifest.json of dream ${id} ${cause}; correct it.`);
  let raw: unknown;
  try {
    raw = JSON.parse(decodeExactly(bytes).trimStart());
  } catch (error) {
    throw refusal(error instanceof SyntaxError ? `is not valid JSON (${messageOf(error)})` : "is not UTF-8 text");
  }
  const { data, error } = manifestSchema.safeParse(raw);
  if (error) {
    const [{ path, message }] = error.issues;
    throw refusal(`has a wrong "${path.join(".") || "content"}" (${message.replace(/^Invalid \w+: /, "")})`);
  }
  if (data.dream_id !== id) throw refusal(`has the dream_id ${JSON.stringify(data.dream_id)}`);
  return data;
}

/** The branch that a dream started from, by any of the names that ShadowFrog has given that field. */
export function parentBranchOf(manifest: Manifest): string | null {
  return manifest.parent_branch || manifest.base_branch || manifest.parent_dream_id || manifest.builds_on[0] || null;
}

/** A dream with a `security` note holds a working exploit. */
export function hasSecurityNote({ discoveries, cross_cutting }: Manifest): boolean {
  return [...discoveries, ...cross_cutting].some(({ labels }) => labels.includes("security"));
}
