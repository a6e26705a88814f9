/** Which agent dreams. It spends the user's tokens, so only the user's own answer chooses one, in their own settings. */
import { describeChoiceOfDreamer, installedDreamers } from "../../agents/installed.ts";
import { userFolder } from "../../environment.ts";
import { readLayers } from "../../store/settings.ts";
import type { Shadow } from "../../store/shadow.ts";
import { warn } from "../terminal.ts";
import { withValue } from "./agents/json.ts";
import { changeConfig, readConfig } from "./editor_file.ts";
import { pick } from "./question.ts";

/** Says what was chosen; null where nothing was. */
export async function askForDreamer(shadow: Shadow): Promise<string | null> {
  const agents = installedDreamers();
  if (agents.length === 0) return null;
  const current = (await readLayers(shadow, { lenient: true, warn })).user.dream?.agent;
  const choices = [...agents, "mutate"];
  const question = [
    "Which agent should dream? It spends your tokens each time that you start a dream.",
    ...agents.map((name, index) => `  ${index + 1}. ${name}`),
    `  ${choices.length}. mutate: no model and no tokens; it finds only gaps in the tests`,
    `A number or a name, or Enter to ${current ? `keep ${current}` : "decide later"}:`,
  ].join("\n");
  const agent = await pick(question, (answer) => {
    return /^(?:no?|none)?$/.test(answer) ? null : choices.find((name, at) => [name, `${at + 1}`].includes(answer));
  });
  if (!agent) return null;
  const file = `${userFolder("config")}/config.json`;
  changeConfig(file, withValue(readConfig(file).replace(/^\uFEFF/, ""), file, ["dream", "agent"], agent), false);
  return `\`shadow-ls dream\` will use ${agent}; that is dream.agent in ${file}.`;
}

export async function dreamerAdvice(shadow: Shadow): Promise<string | null> {
  return describeChoiceOfDreamer(await readLayers(shadow, { lenient: true, warn: () => {} }));
}
