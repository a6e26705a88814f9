/** Past fixes, as part of an answer. */
import type { PlacedFix } from "../../code/fixes/mod.ts";
import { shortId } from "../../notes/regression.ts";
import type { Lines, Style } from "./answer.ts";

const MOST_FIXES = 10;

export function fixesValue(fixes: PlacedFix[]): object[] {
  return fixes.slice(0, MOST_FIXES).map(({ commit, subject, date, reason, hasTest, stands }) => {
    return { commit, subject, date, reason, hasTest, stands };
  });
}

export function fixesText(style: Style, fixes: PlacedFix[]): Lines {
  return fixes.length > 0 && [
    style.paint("bold", "\nPast fixes, in their commits' own words:"),
    fixes.slice(0, MOST_FIXES).map((fix) => [
      `  ${style.paint("yellow", shortId(fix))} ${fix.date} "${fix.subject}"${fix.stands ? "" : " (since rewritten)"}`,
      fix.reason && style.paint("dim", `    "${fix.reason}"`),
    ]),
    fixes.length > MOST_FIXES && style.paint("dim", `  ${fixes.length - MOST_FIXES} more are older.`),
  ];
}
