import { UserError } from "../../errors.ts";
import { statOf } from "../../files.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import { mergeByLines } from "../../git/merge_file.ts";
import { mergeVersions } from "../../upkeep/merge/mod.ts";
import { LIMITS } from "../../limits.ts";
import { command } from "../command.ts";
import { warn } from "../terminal.ts";
import { decodeExactly } from "../../text.ts";

export default command({
  about: "Git runs this after `shadow-ls setup git`. It writes the merge over OURS, and exits 1 if a clash is left.",
  input: {
    baseFile: { value: "BASE", argument: true, required: true },
    oursFile: { value: "OURS", argument: true, required: true },
    theirsFile: { value: "THEIRS", argument: true, required: true },
    path: { value: "PATH", argument: true, required: true },
  },
  json: false,
  examples: ["merge-driver %O %A %B %P"],
  async run(_, { baseFile, oursFile, theirsFile, path }) {
    const [base, ours, theirs] = [baseFile, oursFile, theirsFile].map(readText);
    const inShadow = `/${path}`.split(`/${SHADOW_FOLDER}/`).at(-1)!;
    const merged = base !== null && ours !== null && theirs !== null && mergeVersions(inShadow, { base, ours, theirs });
    if (!merged) return await mergeByLines(".", { base: baseFile, ours: oursFile, theirs: theirsFile }) ? 0 : 1;
    Deno.writeTextFileSync(oursFile, merged.text);
    if (merged.clashes > 0) {
      warn(`The two branches disagree about a note in ${path}; choose between the marked versions.`);
    }
    return merged.clashes > 0 ? 1 : 0;
  },
});

/** Null for a file that is too large or is not UTF-8, which is left to git. */
function readText(file: string): string | null {
  const info = statOf(file);
  if (!info?.isFile) throw new UserError(`${file} is no file; this command is for git to run.`);
  if (info.size > LIMITS.shadowFileBytes) return null;
  try {
    return decodeExactly(Deno.readFileSync(file));
  } catch {
    return null;
  }
}
