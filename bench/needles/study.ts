/** Plants facts in a repository, and counts those that come back. */
import { dirname } from "node:path";
import { run } from "../../src/dream/machine/process.ts";
import { parseAnchor } from "../../src/format/anchor.ts";
import { notesAt } from "../../src/notes/find.ts";
import { openProject } from "../../src/notes/project.ts";
import { withMeaning } from "../../src/search/meaning/mod.ts";
import { brief, search } from "../../src/search/mod.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { LAUNCHER } from "../support/measure.ts";
import { type Fact, hay, plant } from "./haystack.ts";

export interface Needle extends Fact {
  /** The same behaviour in other words, with no path or name. */
  query: string;
}

export interface Recall {
  /** Of all the facts. */
  bySymbol: number;
  /** Of the needles, within the first five answers. */
  search: number;
  brief: number;
  agent?: { bySymbol: number; byWords: number };
}

const FIRST = 5;
const AGENT_TIME_MS = 300_000;

/** `agent` is a shell command that takes a prompt on stdin, and prints its answer. */
export async function study(root: string, needles: Needle[], size: number, agent?: string): Promise<Recall> {
  const facts = [...needles, ...await hay(root, size - needles.length)];
  const ids = await plant(await openProject(new Shadow(root)), facts);
  const project = await openProject(new Shadow(root));
  await withMeaning(project, (meaning) => meaning.catchUp(() => {}));

  let bySymbol = 0;
  for (const [anchor, here] of Map.groupBy(facts, ({ anchor }) => anchor)) {
    const shown = new Set((await notesAt(project, parseAnchor(anchor))).map(({ text }) => text));
    bySymbol += here.filter(({ text }) => shown.has(text)).length;
  }
  const count = async (answer: (needle: Needle) => Promise<{ id: string }[]>) => {
    let found = 0;
    for (const [at, needle] of needles.entries()) {
      found += Number((await answer(needle)).some(({ id }) => id === ids[at]));
    }
    return found;
  };
  return {
    bySymbol,
    search: await count(async ({ query }) => (await search(project, query, { limit: FIRST })).notes),
    brief: await count(async ({ query }) => (await brief(project, query)).notes.slice(0, FIRST)),
    agent: agent === undefined ? undefined : {
      bySymbol: await count(({ anchor }) => ask(agent, root, `Find every note on:\n${anchor}`)),
      byWords: await count(async ({ query }) =>
        (await ask(agent, root, `Find the ${FIRST} notes, best first, that are most likely about:\n${query}`)).slice(
          0,
          FIRST,
        )
      ),
    },
  };
}

async function ask(agent: string, cwd: string, task: string): Promise<{ id: string }[]> {
  const stdin =
    "This repository keeps notes on its code. The `shadow-ls` program reads them: see `shadow-ls --help`.\n" +
    `Answer with the notes' ids, one a line, and nothing else. ${task}\n`;
  const env = { ...Deno.env.toObject(), PATH: `${dirname(LAUNCHER)}:${Deno.env.get("PATH")}` };
  const { output } = await run(agent, { cwd, env, stdin, timeoutMs: AGENT_TIME_MS });
  return (output.match(/^[0-9a-z]{12}$/gm) ?? []).map((id) => ({ id }));
}
