/** The other shadows that the settings name, and where each is on this disk. */
import { userFolder } from "../../environment.ts";
import { realPathOf, statOf } from "../../files.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import { hash } from "../../hash.ts";
import { infoOf } from "../../code/packages/manifests.ts";
import { readGrant } from "../../plugin/trust.ts";
import { isTrustedByEnvironment, type Layers, settingPath } from "../../store/settings.ts";
import type { Shadow } from "../../store/shadow.ts";

export interface Link {
  /** The `origin` of its notes. */
  name: string;
  /** The path or URL, as the settings have it. */
  source: string;
  scope: "user" | "repository" | "installed";
  /** What git fetches; null for a folder that is read where it is. */
  url: string | null;
  /** The folder that holds its `.shadow/`. */
  folder: string;
  state: "ready" | "missing" | "untrusted";
}

/** As git tells them: `scheme://`, or `host:path` with no slash before the colon. */
export function isUrl(source: string): boolean {
  return /^[^/]{2,}:/.test(source);
}

export function holdsShadow(folder: string): boolean {
  const path = `${folder}/${SHADOW_FOLDER}`;
  return infoOf(path)?.isDirectory === true && !Deno.lstatSync(path).isSymlink;
}

/** A relative path starts from `base`. A bare repository has no files to read, so it is fetched too. */
export function placeOfLink(source: string, base: string): Pick<Link, "url" | "folder"> {
  const fetched = (url: string) => ({ url, folder: `${userFolder("state")}/links/${hash(url)}` });
  if (isUrl(source)) return fetched(source);
  const given = settingPath(base, source);
  const path = isForbidden(given) ? given : realPathOf(given);
  // The copy of one that has gone stays in use.
  const isBare = infoOf(path) ? infoOf(`${path}/HEAD`) && infoOf(`${path}/objects`) : infoOf(fetched(path).folder);
  return isBare ? fetched(path) : { url: null, folder: path };
}

function isForbidden(path: string): boolean {
  try {
    statOf(path);
    return false;
  } catch {
    return true;
  }
}

/** The user's come first, so that a repository cannot take their names. */
export function linksOf(shadow: Shadow, { user, repository, overrides }: Layers): Link[] {
  const own = [...user.links ?? [], ...overrides.links ?? []];
  const shared = repository.links ?? [];
  const allowed = shared.length === 0 || isTrustedByEnvironment() ? shared : readGrant(shadow)?.links ?? [];
  const links: Link[] = [];
  for (const [index, source] of [...own, ...shared].entries()) {
    const scope = index < own.length ? "user" : "repository";
    const place = placeOfLink(source, scope === "user" ? userFolder("config") : shadow.root);
    const twin = links.find(({ folder }) => folder === place.folder);
    const isAllowed = scope === "user" || allowed.includes(source) || twin?.scope === "user";
    const state = !isAllowed ? "untrusted" : holdsShadow(place.folder) ? "ready" : "missing";
    links.push({ name: twin?.name ?? freeName(source, links), source, scope, ...place, state });
  }
  return links;
}

function freeName(source: string, taken: Link[]): string {
  const last = source.replace(/\/*(?:\.git)?\/*$/, "").split(/[/:]/).at(-1)!;
  const wanted = last.replace(/[^\p{L}\p{N}_.-]+/gu, "-").replace(/^[.-]+/, "").slice(0, 60) || "link";
  for (let count = 1;; count++) {
    const name = count === 1 ? wanted : `${wanted}-${count}`;
    if (!taken.some((link) => link.name === name)) return name;
  }
}

/** Why a link gives no notes, and the cure. */
export function troubleOf({ name, source, url, state }: Link): string | null {
  if (state === "ready") return null;
  if (state === "untrusted") return "This repository's links are left out until you allow them with `shadow-ls trust`.";
  return url === null
    ? `The linked shadow ${name} is missing from ${source}; put it there, or run \`shadow-ls link --remove ${name}\`.`
    : `The linked shadow ${name} is missing from this machine; \`shadow-ls link --update\` fetches it.`;
}
