import { archivedIds } from "../../dream/archive/list.ts";
import { artifactPath, readManifest, readPatch } from "../../dream/archive/mod.ts";
import { digestOf, wasMadeHere } from "../../dream/archive/origin.ts";
import { digestOfProbe } from "../../dream/receipts.ts";
import { allStored } from "../../notes/find.ts";
import { unlessRefused, UserError } from "../../errors.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import { openProject, type Project } from "../../notes/project.ts";
import { review, type ReviewedPlugin } from "../../plugin/review.ts";
import { readGrant, revokeGrant, writeGrant } from "../../plugin/trust.ts";
import { command } from "../command.ts";
import { paint, plain, print, tell, warn } from "../terminal.ts";
import { decode } from "../../text.ts";

export default command({
  usage: ["[--yes]", "--revoke"],
  about:
    "Plugins, commands and links in .shadow/_config.json, and receipts from other machines, count only once you allow them.\n" +
    "A change to any of them withdraws the trust. In CI, set SHADOW_LS_TRUST=1 instead.\n" +
    "With --json it does not ask.",
  input: {
    yes: { short: "y", help: "Allow it without asking" },
    revoke: { help: "Take back all that was allowed here" },
  },
  examples: ["trust", "trust --json", "trust --revoke"],
  async run(context, { yes, revoke }) {
    if (yes && revoke) throw new UserError("trust takes --yes or --revoke; leave one out.");
    const { shadow } = context;
    if (revoke) {
      // No project is opened, so that broken settings cannot stand in the way.
      const revoked = revokeGrant(shadow);
      return context.report(
        { trusted: false, revoked },
        () => revoked ? "Trust revoked." : "Nothing was trusted here.",
      );
    }
    const project = await openProject(shadow, { warn });
    const dreams = await foreignDreams(project);
    const probes = foreignProbes(project);
    const digests = [...dreams, ...probes].map(({ digest }) => digest);
    const { plugins, settings, isTrusted, grant } = await review(shadow, project.layers, digests);
    const lines = [
      ...plugins.flatMap(describePlugin),
      ...Object.entries(settings).map(([key, value]) => `${paint("bold", "Setting")} ${key}: ${quote(value)}`),
      ...dreams.flatMap(describeDream),
      ...probes.flatMap(describeProbe),
    ];
    if (!context.json) print(lines.length > 0 ? lines.join("\n") : "This repository supplies nothing that would run.");
    const trusted = isTrusted || yes === true ||
      (!context.json && await agrees(`Allow all of this in ${shadow.root}? [y/N]`));
    if (trusted && !isTrusted) writeGrant(shadow, grant);
    context.report({ trusted, plugins, settings, dreams, probes }, () => {
      if (!trusted) return "Not allowed; `shadow-ls trust --yes` allows it without asking.";
      return lines.length === 0 ? "" : isTrusted ? "All of this is trusted." : "Trusted, until any of it changes.";
    });
    return trusted || context.json ? 0 : 1;
  },
});

interface ForeignDream {
  id: string;
  digest: string;
  trusted: boolean;
  commands: string[];
  files: string[];
}

/** The archive's dreams whose receipts were not made on this machine. */
async function foreignDreams(project: Project): Promise<ForeignDream[]> {
  const dreams: ForeignDream[] = [];
  const trusted = new Set(readGrant(project.shadow)?.digests);
  for (const id of archivedIds(project.shadow)) {
    const manifest = await readManifest(project, { id }).catch(unlessRefused(null));
    const receipts = manifest?.discoveries.flatMap(({ receipt }) => receipt ?? []) ?? [];
    const digest = receipts.length > 0 && digestOf(manifest!, await readPatch(project, { id }));
    if (!digest || wasMadeHere(digest)) continue;
    const commands = [...new Set(receipts.map(({ command }) => command))];
    const files = [...new Set(receipts.flatMap(({ files }) => Object.keys(files)))];
    dreams.push({ id, digest, trusted: trusted.has(digest), commands, files });
  }
  return dreams;
}

/** The probes that were attached to notes in other clones. Each is shown as a dream is, under its note's id. */
function foreignProbes(project: Project): ForeignDream[] {
  const trusted = new Set(readGrant(project.shadow)?.digests);
  return allStored(project).flatMap(({ id, path }) => {
    const { own } = project.files.histories(path)(id).receipt ?? {};
    const digest = own && digestOfProbe(project, own);
    if (!digest || wasMadeHere(digest)) return [];
    const files = Object.keys((own as { files?: object }).files ?? {});
    return [{ id, digest, trusted: trusted.has(digest), commands: [own.command], files }];
  });
}

/** On one line and in quotes, so that a repository's text cannot pass for ours. */
function quote(value: unknown): string {
  return plain(JSON.stringify(value));
}

const MEANINGS: Record<string, string> = {
  read: "read",
  write: "write",
  net: "connect to",
  env: "read the variables",
  run: "run, with all your rights,",
  sys: "ask the system for",
  import: "load remote code from",
};

function describePlugin({ path, permissions, options, modules, remote }: ReviewedPlugin): string[] {
  const granted = Object.entries(permissions).filter(([, grant]) => grant === true || (grant && grant.length > 0));
  return [
    `${paint("bold", "Plugin")} ${quote(path)}`,
    ...modules.map(({ file, state }) => `  module ${quote(file)} (${state})`),
    ...remote.map((url) => `  imports ${quote(url)}`),
    ...Object.keys(options).length > 0 ? [`  options ${quote(options)}`] : [],
    `  may read this repository${granted.length > 0 ? "" : ", and do nothing else"}`,
    ...granted.map(([kind, grant]) =>
      paint(
        "yellow",
        `  may ${MEANINGS[kind]} ${Array.isArray(grant) ? grant.map(quote).join(", ") : "ANYTHING"} (${kind})`,
      )
    ),
  ];
}

function describeDream(dream: ForeignDream): string[] {
  const path = `${SHADOW_FOLDER}/${plain(artifactPath(dream.id, "manifest.json"))}`;
  return describeReceipts(`${paint("bold", "Receipts")} in ${path}`, dream);
}

function describeProbe(probe: ForeignDream): string[] {
  return describeReceipts(`${paint("bold", "Probe")} of note ${probe.id}`, probe);
}

function describeReceipts(heading: string, { trusted, commands, files }: ForeignDream): string[] {
  return trusted ? [`${heading} (trusted)`] : [
    `${heading} (new), which \`verify\` replays`,
    ...commands.map((command) => `  runs ${quote(command)}`),
    ...files.map((file) => `  adds ${quote(file)}`),
  ];
}

/** The end of the input is a no. */
async function agrees(question: string): Promise<boolean> {
  tell(question);
  const bytes = new Uint8Array(256);
  const count = await Deno.stdin.read(bytes) ?? 0;
  return /^y(?:es)?$/i.test(decode(bytes.subarray(0, count)).trim());
}
