import { relative } from "node:path";
import { UserError } from "../errors.ts";
import { realPathOf, statOf } from "../files.ts";
import { SHADOW_FOLDER } from "../format/paths.ts";
import { fetchCopy } from "../notes/linked/fetch.ts";
import { holdsShadow, isUrl, type Link, linksOf, placeOfLink, troubleOf } from "../notes/linked/links.ts";
import { allLinks } from "../notes/linked/open.ts";
import { setLinked } from "../notes/linked/settings.ts";
import type { Project } from "../notes/project.ts";
import { readLayers, settingPath } from "../store/settings.ts";
import { columns } from "../text.ts";
import type { Context } from "./core/context.ts";
import { operation } from "./core/operation.ts";

export default operation({
  actors: ["person"],
  usage: ["PATH-OR-GIT-URL [--user]", "--update", "--remove NAME", ""],
  about: "Its preferences, its pkg: notes and its notes on code that you import then show here, read-only.\n" +
    "Only this command fetches, and nothing from a linked shadow runs. Alone, it lists the links.",
  input: {
    source: { value: "PATH-OR-GIT-URL", argument: true },
    user: { help: "Link it for all your projects, and not in this repository's settings" },
    update: { help: "Fetch every linked repository again" },
    remove: { value: "NAME", help: "Take a link out" },
  },
  examples: ["link ../glaze", "link git@example.com:pottery/notes.git --user", "link --update", "link --remove glaze"],
  async run(context, { source, user, update, remove }) {
    if ([source, update, remove].filter((given) => given !== undefined && given !== false).length > 1) {
      throw new UserError("link takes a path or URL, or --update, or --remove NAME; give one of them.");
    }
    const project = await context.project();
    const { shadow, warn } = project;
    if (source !== undefined) await add(context, project, source, user ? "user" : "repository");
    if (remove !== undefined) await drop(project, remove, user);
    const failures = update ? await fetchAll(context, project) : [];
    const links = allLinks({ shadow, layers: await readLayers(shadow, { warn }) });
    return {
      value: { links: links.map(({ name, source, scope, state }) => ({ name, source, scope, state })) },
      text: () =>
        links.length === 0
          ? "No shadow is linked."
          : columns(links.map((link) => [link.name, link.scope, link.state, link.source])),
      remarks: failures.length > 0 ? failures : [...new Set(links.map(troubleOf))],
      failed: failures.length > 0,
    };
  },
});

async function add(context: Context, { shadow, layers }: Project, given: string, scope: Link["scope"]): Promise<void> {
  if (!/^[^\p{Cc}-]\P{Cc}*$/u.test(given)) throw new UserError(`${JSON.stringify(given)} is no path or URL; give one.`);
  if (/^https?:\/\/[^/]*:[^/]*@/.test(given)) {
    throw new UserError("This URL holds a password, which would be stored; leave it to git's credential helper.");
  }
  const path = isUrl(given) ? null : realPathOf(settingPath(context.cwd, given)).replace(/\/\.shadow$/, "");
  if (path === shadow.root && scope !== "user") throw new UserError(`${given} is this project; name another.`);
  if (path !== null && !statOf(path)) throw new UserError(`${given} is no folder and no git URL; check it.`);
  // Colleagues have a sibling in the same place beside their checkout, though seldom at the same absolute path.
  const isShared = path !== null && scope === "repository" && !/^[/~]/.test(given);
  const source = isShared ? relative(shadow.root, path).replace(/^(?!\.\.)/, "./") : path ?? given;
  const { url, folder } = placeOfLink(source, shadow.root);
  if (url !== null) await fetchCopy(url, folder, context.signal);
  if (!holdsShadow(folder)) throw new UserError(`${given} has no ${SHADOW_FOLDER}/; name the folder that holds one.`);
  const known = linksOf(shadow, layers).find((link) => link.folder === folder && link.scope === scope);
  await setLinked(shadow, known ?? { source, scope }, true);
}

/** The fetched copy stays, since another project may link it too. */
async function drop(project: Project, name: string, user?: boolean): Promise<void> {
  const named = allLinks(project).filter((link) => link.name === name || link.source === name);
  const links = named.filter(({ scope }) => user ? scope === "user" : scope !== "installed");
  if (links.length > 0) return await setLinked(project.shadow, links.at(-1)!, false);
  throw new UserError(
    named[0]?.scope === "installed"
      ? `${name} ships inside an installed package, and goes when that does.`
      : `No ${user ? "user's " : ""}link is named ${JSON.stringify(name)}; \`shadow-ls link\` lists them.`,
  );
}

/** One that fails holds up no other. Gives the reasons. */
async function fetchAll(context: Context, { shadow, layers }: Project): Promise<string[]> {
  const failures: string[] = [];
  for (const { name, url, folder, state } of linksOf(shadow, layers)) {
    if (url === null || state === "untrusted") continue;
    context.progress(`Fetching ${name}`);
    await fetchCopy(url, folder, context.signal).catch((error) => failures.push(error.message));
  }
  return failures;
}
