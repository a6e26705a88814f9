/** What a probe that holds must show besides, where it says that a function is never called or that a fix is needed. */
import { parseAnchor, printAnchor } from "../../format/anchor.ts";
import { isAncestor } from "../../git/log.ts";
import { isObjectId, resolveCommit } from "../../git/run.ts";
import { type Seen, type Trial, tryProbe, watch } from "./trial.ts";
import { withFixUndone } from "./undone.ts";

/** How compilers and interpreters say that code does not build, or names something that is not there. */
const BROKEN =
  /\b(?:Syntax|Indentation|Import|ModuleNotFound|Name|Reference|Load|Parse)Error\b|\[(?:build|setup) failed\]|^\S+\.go:\d+:\d+: |\berror(?:\[E\d+\]| [A-Z]{2}\d+)|^\S+:\d+(?::\d+)?: (?:fatal )?error\b|^e: |undefined (?:reference|function)|command not found/m;

/** All that a trial shows. `root` is the user's checkout, whose history has the fix. */
export async function examineClaim(root: string, trial: Trial, thorough: boolean): Promise<Seen> {
  const { neverCalledBy, failsWithout } = trial.probe;
  const running = neverCalledBy ? { ...trial, anchor: parseAnchor(neverCalledBy) } : trial;
  let seen = await tryProbe(running, thorough);
  if (neverCalledBy && seen.outcome === "holds") seen = { ...seen, ...await staysOut(trial, seen) };
  if (failsWithout && seen.outcome === "holds") seen = { ...seen, ...await needsFix(root, running, failsWithout) };
  return seen;
}

const unsound = (problem: string): Partial<Seen> => ({ outcome: "unsound", problem });

async function staysOut(trial: Trial, { tripwire }: Seen): Promise<Partial<Seen>> {
  const name = printAnchor(trial.anchor);
  if (tripwire !== "reached") return unsound(`No tripwire fits ${trial.probe.neverCalledBy}; name a function there.`);
  const run = await watch(trial);
  if (run.tripwire === "reached") {
    return { outcome: "fails", problem: `The probe does run ${name}, which it says is never called.` };
  }
  if (run.tripwire === "not-applicable") return unsound(`No tripwire can show that ${name} is never called.`);
  return run.outcome === "holds" ? {} : unsound(run.problem!);
}

async function needsFix(root: string, trial: Trial, named: string): Promise<Partial<Seen>> {
  const fix = isObjectId(named) ? await resolveCommit(root, named) : null;
  const short = named.slice(0, 7);
  if (!fix || !await isAncestor(root, fix, trial.commit)) {
    return unsound(`${short} is no commit in this code's history, so it cannot be undone; check "failsWithout".`);
  }
  const without = await withFixUndone(root, fix, trial.commit);
  if ("problem" in without) return unsound(without.problem);

  const { outcome, tripwire, exitCode, output, problem } = await watch({ ...trial, ...without });
  const undone = { exitCode, output };
  const refused = (why: string) => ({ undone, ...unsound(`With ${short} undone, ${why}`) });
  if (outcome === "holds") return refused("the probe still passes; it must show what that fix is for.");
  if (outcome === "unsound") return refused(`the probe shows nothing. ${problem}`);
  if (tripwire === "not-reached" || BROKEN.test(output)) {
    return refused(
      `the code does not build, or the probe fails before it runs ${printAnchor(trial.anchor)}; ` +
        "it must fail at an assertion on what that code does.",
    );
  }
  return { undone };
}
