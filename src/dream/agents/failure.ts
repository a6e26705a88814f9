import { stripVTControlCharacters } from "node:util";
import { DreamerUnavailable } from "../errors.ts";
import { PROGRAMS } from "./programs.ts";

/** The agent gave up, and the message says why. An empty message means that it exited; its code and stderr then say why. */
export class AgentFailure extends Error {}

const NO_LOGIN =
  /\b401\b|not logged in|please (?:run \/)?log ?in|authentication[ _](?:required|failed|error)|unauthorized|(?:invalid|missing|no) api key|api key (?:is )?(?:missing|not valid)/i;
const LIMITED =
  /\b(?:402|429)\b|rate[ _-]?limit(?:ed|_error| exceeded| reached)|too many requests|(?:usage|session|weekly) limit|hit your limit|quota|credit balance|resource_exhausted/i;
/** What the shell exits with when it cannot run a program. */
const NOT_STARTED = [126, 127];

/** The error for an agent that ended with no answer: one that stops the campaign, if later dreams would fail alike. */
export function explain(name: string, words: string, exitCode: number | null): Error {
  const { title, install, login } = PROGRAMS[name];
  const said = lastWords(words);
  if (exitCode !== null && NOT_STARTED.includes(exitCode)) {
    const cure = install ? `install it with "npm install -g ${install}"` : "check --agent-command";
    return new DreamerUnavailable(`${title} could not be started (${said}); ${cure}.`);
  }
  if (NO_LOGIN.test(said)) {
    return new DreamerUnavailable(`${title} is not logged in (${said}); ${login ? `run "${login}"` : "log in"} first.`);
  }
  if (LIMITED.test(said)) {
    return new DreamerUnavailable(`${title} has hit a rate or usage limit (${said}); try again later.`);
  }
  const how = exitCode ? `exited with code ${exitCode}` : "ended";
  return new Error(`${title} ${how} without a result${said ? `: ${said}` : "."}`);
}

/** A line number in a stack trace must not pass for an HTTP status. */
function lastWords(output: string): string {
  const lines = stripVTControlCharacters(output).split("\n").filter((line) =>
    line.trim() && !/^\s+(?:at |File ")/.test(line)
  );
  const errors = lines.slice(-12).filter((line) => /error|^E[A-Z]+:/i.test(line));
  return (errors.length > 0 ? errors : lines).slice(-3).map((line) => line.trim().slice(0, 300)).join(" ");
}
