/** The commands that read the whole shadow, as whole processes, on Django with 35,000 notes. */
import { rmSync } from "node:fs";
import { Shadow } from "../src/store/shadow.ts";
import { djangoCopy } from "./support/django.ts";
import { floor, inFloors, LAUNCHER, printRows, type Row } from "./support/measure.ts";
import { growth, type Usage, usageOf } from "./support/usage.ts";

const QUERY = "cached queryset returns stale rows";

const CASES: { what: string; args: string[]; floors?: number; isCold?: boolean }[] = [
  { what: "`search`", args: ["search", QUERY], floors: 8 },
  { what: "`brief`", args: ["brief", `QuerySet.count in django/db/models/query.py: ${QUERY}`] },
  { what: "`check`", args: ["check"], floors: 50 },
  { what: "`status`", args: ["status"] },
  { what: "`list`", args: ["list", "--json"] },
  { what: "`meditate --dry-run`", args: ["meditate", "--dry-run"] },
  { what: "`check` with no cache, as in CI", args: ["check"], floors: 50, isCold: true },
  { what: "`search` with no cache", args: ["search", QUERY], isCold: true },
];

export async function measure(scale = 1): Promise<Row[]> {
  const small = await usagesAt(1);
  const unit = await floor();
  const rows = CASES.map(({ what, floors }, at) => inFloors(what, small[at].time, unit, floors));
  if (scale === 1) return rows;
  const large = await usagesAt(scale);
  return [...rows, ...CASES.map(({ what }, at) => growth(what, scale, small[at], large[at]))];
}

async function usagesAt(scale: number): Promise<Usage[]> {
  using copy = await djangoCopy({ scale });
  const forget = () => rmSync(new Shadow(copy.root).cache.folder, { recursive: true, force: true });
  return await Array.fromAsync(CASES, ({ args, isCold }) =>
    usageOf([LAUNCHER, ...args], {
      cwd: copy.root,
      runs: scale > 1 ? 1 : 5,
      ...isCold && { before: forget, warmUps: 0 },
    }));
}

if (import.meta.main) printRows(await measure(Number(Deno.args[0] ?? 1)));
