/** `setup git`: registers the merge driver that a shadow's `.gitattributes` names. */
import { UserError } from "../../errors.ts";
import { linesOf } from "../../format/lines.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import { SUPPORT_FILES } from "../../format/scaffold.ts";
import { readConfig, removeConfigSection, writeConfig } from "../../git/config.ts";
import type { Shadow } from "../../store/shadow.ts";
import { transact } from "../../store/transaction.ts";
import { LAUNCHER } from "../../installation.ts";
import { singleQuoted } from "../../text.ts";
import type { SetUp, SetupResult } from "./target.ts";

const SECTION = "merge.shadow";
const ATTRIBUTES = ".gitattributes";

/** Should shadow-ls be moved or fail, git merges by lines: a driver that only fails would drop the other side unseen. */
const DRIVER = `${singleQuoted(LAUNCHER).replaceAll("%", "%%")} merge-driver %O %A %B %P; ` +
  `s=$?; [ $s -le 1 ] && exit $s; git merge-file -L ours -L base -L theirs %A %O %B`;

export const setUp: SetUp = async (context, _, { dryRun, remove }) => {
  const { shadow } = await context.project();
  const { root, git } = shadow;
  if (!git) throw new UserError(`${root} is in no git repository; run \`git init\` first.`);
  const driver = await readConfig(root, `${SECTION}.driver`);
  const changes: SetupResult["changes"] = [];
  if (driver !== (remove ? null : DRIVER)) {
    changes.push({ file: shadow.relative(`${git.commonDir}/config`) ?? `${git.commonDir}/config`, action: "updated" });
    if (!dryRun) await (remove ? removeConfigSection(root, SECTION) : register(root));
  }
  if (remove) return { changes, notes: [] };
  if (shadow.exists()) changes.push(...await addAttributes(shadow, dryRun));
  return {
    changes,
    notes: ["Git keeps this setting for one clone: each of the team runs `shadow-ls setup git` once."],
  };
};

async function register(root: string): Promise<void> {
  await writeConfig(root, `${SECTION}.driver`, DRIVER);
  await writeConfig(root, `${SECTION}.name`, "shadow-ls: merges notes one by one");
}

/** A shadow that ShadowFrog made has none. Ours go first, so that the user's own lines still win. */
function addAttributes(shadow: Shadow, dryRun: boolean): Promise<SetupResult["changes"]> {
  return transact(shadow, (tx): SetupResult["changes"] => {
    const old = tx.read(ATTRIBUTES);
    const present = linesOf(old ?? "").map((line) => line.trim());
    const wanted = linesOf(SUPPORT_FILES[ATTRIBUTES]);
    if (wanted.every((line) => present.includes(line))) return [];
    tx.write(ATTRIBUTES, `${[...wanted, ...present.filter((line) => !wanted.includes(line))].join("\n")}\n`);
    return [{ file: `${SHADOW_FOLDER}/${ATTRIBUTES}`, action: old === null ? "created" : "updated" }];
  }, { dryRun });
}
