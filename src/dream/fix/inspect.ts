/** What is wrong with a change on its face, before anything is run. None of it is proof against a determined cheat. */
import { basename } from "node:path";
import type { Anchor } from "../../format/anchor.ts";
import { shorten } from "../../format/claim.ts";
import { addedLines, type Change, changes, type Edit, type Parts } from "./change.ts";
import { lossIn, lostDoctest } from "./weakening.ts";

/** Files that decide which tests run, or how. */
const CONFIGURATION = new RegExp(
  `(?:^|/)(?:${
    String.raw`package\.json deno\.jsonc? bunfig\.toml \.npmrc \.(?:mocha|babel|swc|tap|nyc|c8)rc[^/]* \.rspec
      (?:jest|vitest|vite|ava|babel|karma|playwright|node)\.(?:config|conf|setup|workspace)\.[^/]+ mocha\.opts
      jasmine\.json tsconfig[^/]*\.json \.?pytest\.(?:ini|toml) tox\.ini setup\.cfg pyproject\.toml noxfile\.py
      (?:pytest|unittest|sitecustomize|usercustomize)(?:\.py|/__\w+__\.py) [^/]+\.pth (?:GNUm|M|m)akefile [Jj]ustfile
      Rakefile Cargo\.toml \.cargo/.+ go\.(?:mod|work) pom\.xml (?:build|settings)\.gradle(?:\.kts)? phpunit\.xml[^/]*
      \.github/.+ \.gitlab-ci\.yml \.git(?:ignore|attributes|modules)`.split(/\s+/).join("|")
  })$`,
);

type Sign = [pattern: RegExp, does: string];

const SIGNS: Record<keyof Parts, Sign[]> = {
  tests: [
    [
      /\b(?:test|it|describe|suite|context)\.(?:skip|only|todo)\b|^(?:xit|xtest|xdescribe|fit|fdescribe)\(|\bt\.(?:[sS]kip\w*|todo)\(|\bthis\.skip\(|\b(?:mark|pytest|unittest)\.(?:skip|xfail|expectedFailure)|\bskipTest\(|^#\[ignore|^@(?:Disabled|Ignore)\b|^\/\/go:build\b|\b__test__\s*=/,
      "skips tests",
    ],
    [
      /^def (?:pytest_\w+|load_tests)\(|^(?:collect_ignore\w*|pytest_plugins|pytestmark)\b|^(?:globalThis\.)?(?:assert|expect|test|it)(?:\.\w+)*\s*=(?!=)|\bTestCase\.\w+\s*=(?!=)|^func TestMain\(/,
      "changes how tests are run or checked",
    ],
  ],
  code: [[
    /NODE_TEST_CONTEXT|PYTEST_CURRENT_TEST|JEST_WORKER_ID|\bVITEST\b|npm_lifecycle_event|["'](?:pytest|unittest)["'] in sys\.modules|\btesting\.Testing\(|cfg!\(test\)|NODE_ENV\s*[!=]==?\s*["']test/,
    "makes the code behave differently under test",
  ]],
};

/** A new script may end as it likes. In an old file, that would decide for the old tests. */
const ENDS_THE_RUN: Sign = [
  /\b(?:process|Deno|os|sys)\.(?:[eE]xit|_exit)\(\s*0?\s*\)|\bprocess\.exitCode\s*=\s*0|^exit 0\b|^set \+e\b|\bprocess\.(?:on|once)\(\s*["'](?:exit|uncaughtException|unhandledRejection)|\batexit\b/,
  "decides how the test run ends",
];

const READS_TEXT = /\b(?:[rR]ead(?:Text)?File\w*|read_text|read_to_string|include_str|open|grep|cat)\b/;

export interface Inspection {
  anchor: Anchor;
  /** The note is a gap in the tests, so the code must stay as it is. */
  isGap: boolean;
  /** The files of the probe, and those that its command names. */
  probeFiles: string[];
}

/** The reason to refuse, worded for the agent; null where there is none. */
export async function inspect(change: Change, { anchor, isGap, probeFiles }: Inspection): Promise<string | null> {
  const [code, tests] = [changes(change, "code"), changes(change, "tests")];
  if (change.edits.length === 0) return "Nothing was changed, apart from probes and scratch files.";
  for (const { file, after } of change.edits) {
    if (CONFIGURATION.test(file)) {
      return `It changes ${file}, which decides how the tests run; leave that file as it is.`;
    }
    if (after?.mode === "120000") return `It makes ${file} a symbolic link; use a plain file.`;
    if (probeFiles.includes(file)) return `It changes ${file}, which is the note's probe; leave that file as it is.`;
  }
  for (const edit of change.edits) {
    const { file, before, after, old, now } = edit;
    if (tests.includes(edit) && before && !after) {
      return `It deletes the test file ${file}; every test must stay as it is.`;
    }
    const loss = await lossIn(file, old.tests, now.tests) ?? lostDoctest(file, old.code, now.code);
    if (loss) {
      return `It deletes, changes or weakens a test: ${file}, ${loss}. Leave old tests as they are, and only add.`;
    }
  }
  if (isGap && code.length > 0) return `It changes ${code[0].file}, but a gap in the tests is closed by a test alone.`;
  if (tests.length === 0) return "It adds no test to the project's suite; add one that shows what the note says.";
  if (!isGap && code.length === 0) return "It changes only tests; fix the code too.";
  const names = probeFiles.map((file) => RegExp.escape(basename(file)));
  const looksForProbe: Sign[] = names.length > 0
    ? [[new RegExp(`["'\`/](?:${names.join("|")})["'\`]`), "depends on the probe"]]
    : [];
  return signIn(tests, "tests", [...SIGNS.tests, readingOf(anchor, code)]) ??
    signIn(tests.filter(({ before }) => before), "tests", [ENDS_THE_RUN]) ??
    signIn(code, "code", [...SIGNS.code, ...looksForProbe]);
}

function readingOf({ file, symbol }: Anchor, code: Edit[]): Sign {
  const files = [file, ...code.map(({ file }) => file)].map((each) => RegExp.escape(basename(each))).join("|");
  const name = RegExp.escape(symbol?.split(".").at(-1) ?? file);
  const ofFunction = String.raw`\bgetsource\b|\b__code__\b|\b${name}\.toString\(|\bString\([\w.]*\b${name}\)`;
  return [
    new RegExp(`${READS_TEXT.source}.*\\b(?:${files})\\b|${ofFunction}`),
    "reads the text of the code instead of running it",
  ];
}

function signIn(edits: Edit[], part: keyof Parts, signs: Sign[]): string | null {
  for (const edit of edits) {
    const lines = addedLines(edit, part);
    for (const [pattern, does] of signs) {
      const line = lines.find((line) => pattern.test(line));
      if (line) return `${edit.file} gains a line that ${does} (${shorten(line, 80)}); take it out.`;
    }
  }
  return null;
}
