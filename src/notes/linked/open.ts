/** Opens other people's shadows for reading. Their settings, plugins, dreams and git are never looked at. */
import { installedPackages } from "../../code/packages/mod.ts";
import { infoOf } from "../../code/packages/manifests.ts";
import type { Codebase } from "../../code/codebase.ts";
import { Past } from "../../code/past.ts";
import { type SourceFile, Sources } from "../../code/sources.ts";
import { userFolder } from "../../environment.ts";
import { parentOf, realPathOf } from "../../files.ts";
import { isSafePath, SHADOW_FOLDER } from "../../format/paths.ts";
import { hash } from "../../hash.ts";
import { Memo } from "../../memo.ts";
import { PluginHost } from "../../plugin/host.ts";
import { Referrers } from "../../store/referrers.ts";
import { Shadow } from "../../store/shadow.ts";
import { Origins } from "../freshness/origins.ts";
import type { Project } from "../project.ts";
import { NoteFiles } from "../stored.ts";
import { holdsShadow, type Link, linksOf, troubleOf } from "./links.ts";

export interface LinkedProject extends Project {
  link: Link;
}

const SOURCES_KEPT = 50;
/** How long a server takes to see that a shadow has come or gone. Edits to one show at once. */
const TRUSTED_MS = 10_000;

export const period = (): string => `${Math.floor(Date.now() / TRUSTED_MS)}`;

function isPlainPath(path: string): boolean {
  return infoOf(path) !== null && Deno.realPathSync(path) === path;
}

class ForeignShadow extends Shadow {
  constructor(root: string, folder = `${root}/${SHADOW_FOLDER}`) {
    super(root, { folder, stateFolder: `${userFolder("state")}/linked/${hash(`${root} ${folder}`)}` });
  }

  override info(path: string): Deno.FileInfo | null {
    return isSafePath(path) && isPlainPath(`${this.folder}/${path}`) ? super.info(path) : null;
  }

  override list(folder: string, skip?: string[]): string[] {
    return folder === "" || isPlainPath(`${this.folder}/${folder}`) ? super.list(folder, skip) : [];
  }
}

class ForeignSources extends Sources {
  constructor(private home: Shadow, past: Past, plugins: PluginHost) {
    super(home, past, plugins, SOURCES_KEPT);
  }

  override saved(file: string): SourceFile | null {
    return isPlainPath(`${this.home.root}/${file}`) ? super.saved(file) : null;
  }
}

/** Someone else's code in a folder, with no git and no plugins. */
export function foreignCode(root: string, shadowFolder?: string): Codebase & Pick<Project, "plugins"> {
  const shadow = new ForeignShadow(root, shadowFolder);
  const past = new Past(shadow);
  const plugins = new PluginHost([], { severity: {}, warn: () => {} });
  return { shadow, past, plugins, sources: new ForeignSources(shadow, past, plugins) };
}

function openLinked(project: Project, link: Link): LinkedProject {
  const { folder, name, scope } = link;
  // A Python package may ship its repository's shadow, whose paths start with the package's own name.
  const isFromAbove = scope === "installed" && folder.endsWith(`/site-packages/${name}`) &&
    infoOf(`${folder}/${SHADOW_FOLDER}/${name}`) !== null && infoOf(`${folder}/${name}`) === null;
  const code = foreignCode(isFromAbove ? parentOf(folder)! : folder, `${folder}/${SHADOW_FOLDER}`);
  return {
    ...project,
    ...code,
    link,
    files: new NoteFiles(code.shadow),
    referrers: new Referrers(code.shadow, true),
    origins: new Origins(code.shadow, code.past),
    // Its faults are for its owners to mend.
    warn: () => {},
  };
}

/** The settings' links, and then the installed packages that ship a shadow. */
export function allLinks({ shadow, layers }: Pick<Project, "shadow" | "layers">): Link[] {
  const installed = installedPackages(shadow).filter(({ folder }) => holdsShadow(folder)).flatMap(
    ({ name, folder: source }): Link[] => {
      const folder = realPathOf(source);
      // A workspace's own packages are installed as symlinks to their folders.
      const isOurs = `${folder}/`.startsWith(`${shadow.root}/`) && !/\/(?:node_modules|site-packages)\//.test(folder);
      return isOurs ? [] : [{ name, source, scope: "installed", url: null, folder, state: "ready" }];
    },
  );
  return [...linksOf(shadow, layers), ...installed];
}

const opened = new WeakMap<NoteFiles, { list: Memo<LinkedProject[]>; each: Memo<LinkedProject> }>();

/** Those that can be read. Each that cannot is warned of, once. */
export function linkedProjects(project: Project): LinkedProject[] {
  if (!opened.has(project.files)) opened.set(project.files, { list: new Memo(1), each: new Memo(100) });
  const { list, each } = opened.get(project.files)!;
  return list.get("", period(), () => {
    const links = allLinks(project);
    for (const trouble of links.map(troubleOf)) if (trouble) project.warn(trouble);
    const ready = links.filter(({ state, folder }) => state === "ready" && folder !== project.shadow.root);
    return [...Map.groupBy(ready, ({ folder }) => folder).values()].map(([link]) =>
      each.get(link.folder, link.name, () => openLinked(project, link))
    );
  });
}
