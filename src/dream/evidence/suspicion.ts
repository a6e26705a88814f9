/** Signs that a probe tests something other than the project's code. None is proof against a determined cheat. */
import { basename, extname, isAbsolute, normalize } from "node:path";
import { hasGrammar } from "../../symbols/mod.ts";
import { realPath } from "../machine/paths.ts";
import { pathOfUri } from "../../uris.ts";

/** A probe's command and all of its files, as one text. */
export function textOf({ command, files }: { command: string; files: Record<string, string> }): string {
  return [command, ...Object.values(files)].join("\n");
}

/** The words with which a probe patches one of these symbols of `file`, if it does. */
export function patchIn(text: string, file: string, names: string[]): string | null {
  const module = RegExp.escape(basename(file, extname(file)));
  for (const full of names) {
    const parts = full.split(".").map((part) => RegExp.escape(part));
    const name = parts.at(-1)!;
    const owner = `(?:${parts.at(-2) ?? module}(?:\\.prototype)?)`;
    const quoted = `["'\`]${name}["'\`]`;
    const aFunction = String
      .raw`(?:async\s+)?(?:lambda\b|function\b|\([^()]*\)\s*=>|\w+\s*=>|[\w.]*Mock\(|(?:vi|jest|mock)\.fn\b)`;
    // `patch("requests.get")` is no patch of our `get`, and `kiln.heat = 5` none of a property `heat`.
    const patterns = [
      String.raw`\b(?:patch|setattr)\(\s*["'](?:[\w.]*\.)?${owner}\.${name}["'](?![^\n]*\bwraps=)`,
      String
        .raw`\b(?:patch\.object|setattr|defineProperty|stub|replace|method)\(\s*(?:[\w.]*\.)?${owner}\s*,\s*${quoted}(?![^\n]*\bwraps=)`,
      String
        .raw`\bspyOn\([^()]*,\s*${quoted}\s*\)\s*\.(?:mock(?:Impl|Return|Resolved|Rejected)|and\.(?:return|callFake))`,
      String.raw`\b${owner}\.${name}\s*=(?![=>])`,
      String.raw`\.${name}\s*=\s*${aFunction}`,
      String.raw`\b${name}\.__(?:code|defaults|kwdefaults)__\s*=(?!=)`,
      ...parts.length === 1 && /\.(?:sh|bash|zsh)$/.test(file) ? [String.raw`(?<![\w-])${name}\s*\(\)\s*[{(]`] : [],
      ...parts.length === 1 && file.endsWith(".py")
        ? [String.raw`(?<![^\n;])[ ]?(?:def ${name}\(|${name}\s*=\s*${aFunction})`]
        : [],
    ];
    const found = text.match(new RegExp(patterns.join("|"), "i"));
    if (found) return found[0].trim();
  }
  return null;
}

const TEXT_TOOLS = /^(?:[ef]?grep|rg|cat|head|tail|sed|awk|wc|test|\[|diff|cmp|sort|uniq|cut|tr|echo|git|true|ls)$/;

/** Whether a command does nothing but read a source file, for anchors where no tripwire can tell. */
export function onlyReads(command: string, file: string): boolean {
  const programs = command.replace(/'[^']*'|"[^"]*"/g, "_").split(/&&|\|\||[;|\n]/).map((part) => part.trim())
    .filter(Boolean).map((part) => part.replace(/^!\s*/, "").split(/\s/, 1)[0]);
  return hasGrammar(file) && command.includes(basename(file)) && programs.every((name) => TEXT_TOOLS.test(name));
}

/** A probe that passes by chance half the time would often pass two runs, so one that may be random is run more often. */
export function mayBeRandom(text: string): boolean {
  return /random|\brand\b|\bshuf\b|\$\$|getpid|\bpid\b|time_ns|time\.time|\.now\(|hrtime|nano|\bdate \+/i.test(text);
}

/** Whether the code that signalled was a copy of the file at `path`, or its text given to `eval`. */
export function ranFromCopy(places: string[], path: string, file: string, probeText: string): boolean {
  const scripted = /\.[cm]?[jt]sx?$/.test(path);
  const named = places.map((place) => scripted ? fileOfFrame(place) : place);
  if (named.some((place) => isElsewhere(place, path, file))) return true;
  // A relative name, or none, could be that of a copy in another folder.
  if (named.length > 0 && named.every((place) => realPath(place) === path)) return false;
  const rewriting = String.raw`(?<![\w.-])(?:cp|sed|awk|perl|patch|rsync)\s[^\n;&|]*`;
  return new RegExp(
    `${rewriting}(?<![\\w-])${RegExp.escape(basename(file))}(?!\\w)|\\bcp\\s+-\\w*[rRa]\\w*\\s+(?:\\.|src)/?\\s`,
  ).test(probeText);
}

function fileOfFrame(frame: string): string {
  if (/\beval at\b|evalmachine|\bdata:|\[eval\]/.test(frame)) return "<eval>";
  const place = frame.trim().replace(/^at (?:.*? \()?/, "").replace(/(?:\?[^/]*)?:\d+:\d+\)?$/, "");
  return pathOfUri(place) ?? place;
}

function isElsewhere(place: string, path: string, file: string): boolean {
  if (place.startsWith("<")) return true;
  // These have to be built before they run, so their code is expected in another file.
  if (/\.(?:[cm]?tsx?|jsx)$/.test(path) && extname(place) !== extname(path)) return false;
  if (isAbsolute(place)) return (realPath(place) ?? normalize(place)) !== path;
  return !path.endsWith(`/${normalize(place).replace(/^(?:\.\.\/)+/, "")}`) && !place.endsWith(`/${file}`);
}
