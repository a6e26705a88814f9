/** What a commit's message says: whether it mends a bug, why, and what it reverts. */
import { oneLine, shorten } from "../../format/claim.ts";

export interface Said {
  subject: string;
  /** The first paragraph of its body that is prose. */
  reason: string | null;
  isFix: boolean;
  /** The id, perhaps short, of the commit that it reverts; empty where it does not say which. */
  reverts?: string;
}

const LONGEST_SUBJECT = 200;
const LONGEST_REASON = 400;

const words = (list: string) => new RegExp(`(?<![\\w/.-])(?:${list.trim().split(/\s+/).join("|")})(?![\\w/])`, "i");

/** The kind that a conventional commit declares. */
const KIND = /^\W*(\w+)(?:\(([^)]*)\))?!?:\s/;
const FIX_KIND = /^(?:fix(?:e[sd])?|bug|bugfix|hotfix|security|sec)$/i;
const OTHER_KIND =
  /^(?:feat|feature|enh|docs?|style|sty|refactor|perf|tests?|tst|build|ci|chore|deps|release|lint|typing|types?|maint)$/i;
const SAYS_FIX = words(String.raw`
  (?:bug|hot)?-?fix(?:e[sd]|ing)?(?!-\w|\s(?:width|size|length|point)) bugs? regressions? CVE-[\d-]+ repair(?:s|ed)?
  work-?arounds? work\saround`);
const NAMES_HARM = words(String.raw`
  crash(?:e[sd]|ing)? panic(?:s|king)? segfaults? deadlocks? hang(?:s|ing)? leak(?:s|ed|ing)? races? overflows?
  underflows? off.by.one out.of.(?:bounds|range) infinite\s\w+ use.after.free double.free NPE corrupt\w* data\sloss
  incorrect(?:ly)? wrong(?:ly)? broken erroneous(?:ly)? correctly properly accidental(?:ly)? injection traversal XSS
  null\spointer nil\spointer (?:edge|corner).cases? (?:division|divide|dividing)\sby\szero`);
/** These count at the start of a subject, after any name of an area. */
const MENDS = new RegExp(
  String
    .raw`^(?:\[[^\]]*\]\s*|[\w./, -]{1,30}:\s+)*(?:(?:correct|prevent|avoid|guard|protect|reject|tolerate)(?:s|ed)?` +
    String.raw`|(?:handle|ensure|escape|sanitize|preserve|restore|resolve|solve)[sd]?|(?:respect|honou?r)(?:s|ed)?` +
    String.raw`|don['’]?t|do not|never|stop|no longer|make sure|account for|check (?:for|that|if)|catch)\s`,
  "i",
);
/** What gets fixed without being a bug in the code. */
const NO_BUG = words(String.raw`
  typos? spelling misspell\w* grammar wording docs? documentation docstrings? (?:java|go|js|rust)docs? readme changelog
  lint\w* [a-z]+lint(?:er)? golangci\S* clippy flake8 pyflakes pep-?8 ruff prettier gofmt rustfmt rubocop staticcheck
  go\svet checkstyle error\s?prone (?:code|coding)\sstyle mypy pyright typing type.?(?:hints?|annotations?|check\w*|defs?)
  TODOs? flaky goimports coverage CI merge\sconflicts? (?:compiler?|build|deprecation)\swarnings? unused review\s(?:comments|feedback) nits?`);
/** These are no bug only where they are all that is fixed: "fix comments" is none, "fix parsing of comments" is one. */
const FIXES_NO_BUG = new RegExp(
  String.raw`\bfix\w*:?\s+(?:(?:up|the|a|an|some|more|few|minor|small|failing|broken|flaky|unit|code)\s+)*` +
    String.raw`(?:tests?|comments?|types?|style|format(?:ting)?|indent(?:ation)?|whitespace|warnings?|build|imports?` +
    String.raw`|naming|names?|examples?|benchmarks?|merge|conflicts?)(?:\s+(?:errors?|issues?|failures?))?` +
    String.raw`(?:\W*$|\s*[(#]|\s+(?:in|on|for|after)\s)`,
  "i",
);
const IS_OTHER_WORK =
  /^\W*(?:add(?:s|ed)? support|support|implement|introduce|refactor|rename|move|bump|release|upgrade|deprecate|clean ?up|simplif|optimi[sz]e|reformat|wip\b|fixup!|squash!)/i;
/** With one of these, a commit that closes an issue has answered a wish, not mended a bug. */
const IMPROVES = words(String.raw`
  refactor\w* speed\w* faster performance memoi[sz]\w* optimi[sz]\w* clean.?up simplif\w*`);
const CLOSES_ISSUE = /\bfix(?:e[sd])?:?\s+(?:issue\s+)?(?:\S*#|gh-|https?:\S+\/)\d+/i;
const TELLS_OF_BUG = /\b(?:fix(?:es|ed)? (?:an? |the |this )(?:\w+ )?(?:bug|regression|crash)|this fixes)\b/i;
const NO_PROSE =
  /^(?:[\w-]+-(?:by|id|on|to):|cc:|(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see|related(?: to)?|issue|bug|link)\b:?\s*\S*\d\S*$|this reverts commit|\(cherry picked|git-svn-id|https?:\S+$|[-=*_]{3,}$|#+ |\* |- \[|<!--)/i;

export function readMessage(message: string): Said {
  const { title, body, branch } = partsOf(message.slice(0, 10_000));
  const subject = shorten(oneLine(title), LONGEST_SUBJECT);
  const reason = reasonIn(body);
  const reverts = /^This reverts commit ([0-9a-f]{7,64})/m.exec(body)?.[1] ??
    (/^Revert(?: "|:|\()/i.test(subject) ? "" : undefined);
  // A revert's subject is another commit's, so only its reason says whether it mends something.
  const isFix = reverts === undefined
    ? mendsBug(subject, body, branch)
    : SAYS_FIX.test(reason ?? "") || NAMES_HARM.test(reason ?? "") || /\bbr(?:oke|eaks)\b/.test(reason ?? "");
  return { subject, reason, isFix, reverts };
}

/** A host's merge commit has the pull request's title in its body. */
function partsOf(message: string): { title: string; body: string; branch: string } {
  const [first, ...rest] = message.trim().split(/\r?\n/);
  const merged = /^Merge (?:pull request #\d+ from [^/\s]+\/(\S+)|branch '([^']+)')/.exec(first);
  const branch = merged?.[1] ?? merged?.[2] ?? "";
  const second = rest.findIndex((line) => line.trim());
  const hasTitle = merged && second >= 0 && !/^(?:#|\* |Conflicts:)/.test(rest[second]);
  return { title: hasTitle ? rest[second] : first, body: rest.slice(hasTitle ? second + 1 : 0).join("\n"), branch };
}

function mendsBug(subject: string, body: string, branch: string): boolean {
  const [, kind = "", scope = ""] = KIND.exec(subject) ?? [];
  if (OTHER_KIND.test(kind) || OTHER_KIND.test(scope)) return false;
  const namesHarm = NAMES_HARM.test(subject);
  if (FIXES_NO_BUG.test(subject) || (NO_BUG.test(subject) && !namesHarm)) return false;
  if (FIX_KIND.test(kind)) return true;
  if (/^(?:fixup|squash)!/.test(subject)) return false;
  // "Fixes #12" closes a request for a feature as well as a report of a bug.
  if (IS_OTHER_WORK.test(subject) && !namesHarm && CLOSES_ISSUE.test(subject)) return false;
  if (SAYS_FIX.test(subject) || subject.startsWith("🐛")) return true;
  if (IS_OTHER_WORK.test(subject)) return false;
  if (namesHarm || MENDS.test(subject) || /^(?:bug|hot)?fix(?:es)?[/_-]/i.test(branch)) return true;
  const isAddition = /^\W*(?:add|allow|enable|expose|new)/i.test(subject) || IMPROVES.test(subject);
  return TELLS_OF_BUG.test(body) || (!isAddition && (CLOSES_ISSUE.test(body) || NAMES_HARM.test(reasonIn(body) ?? "")));
}

function reasonIn(body: string): string | null {
  const paragraphs = body.split(/\n\s*\n/).map((paragraph) => {
    const lines = paragraph.split("\n").map((line) => line.trim());
    // A squash lists its commits' subjects, which give no reason.
    return lines[0].startsWith("* ") ? "" : oneLine(lines.filter((line) => !NO_PROSE.test(line)).join(" "));
  });
  const reason = paragraphs.find((paragraph) => paragraph.length >= 12);
  return reason ? shorten(reason, LONGEST_REASON) : null;
}
