/** What the engine adds to a dream on Django with a large shadow, with an agent that answers at once. */
import { join } from "node:path";
import { djangoCopy } from "./support/django.ts";
import { LAUNCHER, printRows, type Row, timeProcess } from "./support/measure.ts";

const DREAMS = 6;
const TARGET_MS = 2000;

const PROBE = `import datetime
from django.utils.duration import duration_string
assert duration_string(datetime.timedelta(seconds=-1)) == "-1 23:59:59"`;

/** It changes a file and makes one claim, which is new each time. */
function agent(probe?: object): string {
  const claim = { anchor: "django/utils/duration.py::duration_string", text: "Claim of DREAM.", probe };
  const result = JSON.stringify({ title: "A bench", verdict: "useful", report: "Nothing.", discoveries: [claim] });
  return `echo '${PROBE}' > probe.py; echo "# $PWD" >> django/utils/duration.py
    echo '${result}' | sed "s|DREAM|$PWD|" > "$SHADOW_DREAM_RESULT"`;
}

export async function measure(): Promise<Row[]> {
  using copy = await djangoCopy();
  const command = ["env", `XDG_STATE_HOME=${join(copy.root, "../state")}`, LAUNCHER, "dream", "--agent", "command"];
  const time = (args: string[], warmUps = 0) =>
    timeProcess([...command, ...args], { cwd: copy.root, runs: 1, warmUps });
  // The shadow is saturated nearly everywhere, which makes the planner look at the most files.
  const planning = await time(["plan"], 1);
  const campaign = async (what: string, script: string): Promise<Row> => {
    const each = await time(["--agent-command", script, "--count", `${DREAMS}`, "--parallel", "1"]) / DREAMS;
    return { what, measured: `${(each / 1000).toFixed(2)} s`, target: `${TARGET_MS / 1000} s`, met: each <= TARGET_MS };
  };
  return [
    { what: "`dream plan`", measured: `${(planning / 1000).toFixed(2)} s` },
    await campaign(`A dream, of ${DREAMS} in turn: plan, worktree, branch and reconcile`, agent()),
    await campaign(
      "The same, with a probe judged",
      agent({ command: "/usr/bin/python3 probe.py", files: ["probe.py"] }),
    ),
  ];
}

if (import.meta.main) printRows(await measure());
