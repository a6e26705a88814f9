import { normalize } from "node:path";
import { URI } from "vscode-uri";

/** The path that a URI names, in any editor's spelling. Null for other schemes and hosts, and for an unnamed buffer. */
export function pathOfUri(uri: string): string | null {
  if (!/^file:(?:\/\/(?:localhost)?)?\/(?!\/)/i.test(uri)) return null;
  const path = normalize(URI.parse(uri).path).replace(/\/$/, "");
  return path === "" || path.includes("\0") ? null : path;
}

export function uriOfPath(path: string): string {
  return URI.file(path.toWellFormed()).toString();
}

/** A relative path as a URI reference. The folder put before it keeps a name like `C:` from being taken for a drive. */
export function relativeUriOf(file: string): string {
  return uriOfPath(`/_/${file}`).slice("file:///_/".length);
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}
