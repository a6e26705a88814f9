/** The bike-hire example with a past: a chain of real dreams, ShadowFrog's dreams, stale notes, a conflict and a skip. */
import { cpSync } from "node:fs";
import { frogDream, scripted } from "../support/dreams.ts";
import { CHECKOUT, Repo } from "../support/repo.ts";

export const FORGED = "Anyone can make a voucher, since `checkDigit` has no secret: `ME-100-6` gives a free ride.";
export const LOST =
  "Finishing at a full station ends the ride before `dock` throws, so the bike is lost and nobody pays.";
export const REFUND = "A voucher for more than 100 percent gives a negative fare.";
export const ROUNDED = "A minute that has begun is charged in full.";

const probe = (file) => ({ command: `node ${file}`, files: [file] });

export async function hireWithAPast() {
  const repo = Repo.create();
  cpSync(`${CHECKOUT}/examples/bike-hire`, repo.root, { recursive: true });
  repo.write({ "tools/van route.js": "export function plan(stations) {\n  return stations.toReversed();\n}\n" });
  repo.commit("Add the hire scheme");
  const dream = async (flags, { files, script, ...answer }) => {
    const command = scripted({ files, script, answer: { verdict: "useful", ...answer } });
    return (await repo.json("dream", "--agent", "command", "--agent-command", command, ...flags)).dreams[0];
  };

  const forging = await dream(["--scope", "src/vouchers.js::redeem", "--category", "security audit"], {
    title: "Forging a voucher",
    report: "## Hypothesis\n\nThe check digit only catches **typing errors**.\n\n## What happened\n\n" +
      "| Code | Fare |\n|---|---|\n| none | 400 |\n| `ME-100-6` | 0 |\n\nA limit on the percentage does not help.",
    files: {
      "forge.mjs": 'import { issue, redeem } from "./src/vouchers.js";\n' +
        'console.log("fare:", redeem(issue("ME", 100), 400));\n',
    },
    discoveries: [
      {
        anchor: "src/vouchers.js::redeem",
        text: FORGED,
        labels: ["security"],
        probe: { ...probe("forge.mjs"), expect: "fare: 0" },
      },
      { anchor: "src/vouchers.js::issue", text: "A campaign with a dash in its name may be impossible to redeem." },
    ],
  });
  const capping = await dream(["--from", forging.id, "--category", "bug hunting"], {
    title: "Capping the discount",
    report: "With a cap of 100 in `redeem`, no fare is below zero.",
    files: {
      "refund.mjs": 'import { issue, redeem } from "./src/vouchers.js";\n' +
        'process.exit(redeem(issue("ME", 150), 400) < 0 ? 0 : 1);\n',
    },
    script: "sed 's/Number(percent)/Math.min(percent, 100)/' src/vouchers.js > v && mv v src/vouchers.js",
    discoveries: [{ anchor: "src/vouchers.js::redeem", text: REFUND, labels: ["bug"], probe: probe("refund.mjs") }],
  });
  const failing = ["--agent", "command", "--agent-command", "exit 3", "--scope", "src/station.js::Station.release"];
  await repo.run(["dream", ...failing]);

  const frog = (slug, title, category, start, rest) =>
    frogDream(repo, slug, { title, category, ...rest }, { start: start?.branch });
  const full = frog("full", "Returning to a full station", "bug hunting", null, {
    discoveries: [{
      anchor: "src/rides.js::Rides.finish",
      text: LOST,
      labels: ["bug"],
      also_involves: ["src/station.js::Station.dock"],
    }],
  });
  const docking = frog("dock-first", "Docking before the ride ends", "refactoring", full);
  frog("overflow", "An overflow rack for each station", "feature design", docking);
  frog("reserve", "Reserving a dock", "feature design", full, { verdict: "dead_end" });
  frog("queue", "A queue in place of the search for a fit bike", "optimization", null, {
    discoveries: [{ anchor: "src/station.js::isFit", text: "It runs for every bike on each call of `shortfall`." }],
  });
  await repo.json("reconcile");
  frog("clock", "Rides across a change of the clocks", "investigation");

  await repo.json("record", "src/fares.js::minutesBetween", ROUNDED);
  await repo.json("record", "src/fares.js::minutesBetween", "A minute that has begun is not charged in full.");
  const { id } = await repo.json(
    "record",
    "src/rides.js::Rides.start",
    "A rider can take two bikes.",
    "--label",
    "bug",
  );
  await repo.json("resolve", id);
  repo.commit("Add notes");
  repo.edit("src/fares.js", "minutes < 2", "minutes < 3");
  repo.edit("src/station.js", "function isFit(bike) {\n  return !bike.faulty && bike.charge >= LEAST_CHARGE;\n}\n", "");
  return { repo, forging, capping };
}
