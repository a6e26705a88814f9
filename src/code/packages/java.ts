/** Maven and Gradle name artifacts, and imports name packages. Nothing but the jar joins the two, so names are compared. */
import { type Ecosystem, firstOf, readManifest, type Release, tomlValue } from "./manifests.ts";

/** Words that say nothing of which package an artifact holds. */
const COMMON = new Set(["api", "core", "java", "client", "jvm", "all", "com", "org", "io", "net", "github"]);
const KNOWN = new Map([["com.google.guava:guava", "com.google.common"], ["junit:junit", "org.junit"]]);
/** Groups whose artifacts have nothing to do with each other. */
const UMBRELLAS = ["org.apache.commons"];

export const java: Ecosystem = {
  locked(folder, name) {
    if (name.startsWith("java.") || name.includes("/")) return [];
    const from = (file: string, parse: (text: string) => Release[]) => readManifest(`${folder}/${file}`, parse) ?? [];
    const releases = firstOf(() => from("gradle.lockfile", parseCoordinates), () => {
      const scripts = ["gradle.properties", "build.gradle", "build.gradle.kts"];
      const script = scripts.map((file) => readManifest(`${folder}/${file}`, String) ?? "").join("\n");
      return [...from("pom.xml", parsePom), ...from("gradle/libs.versions.toml", parseCatalog), ...parseGradle(script)];
    });
    const scores = releases.map((release) => likeness(release.name, name));
    const best = Math.max(0, ...scores);
    return releases.filter((_, index) => best > 0 && scores[index] === best).map(({ version }) => version);
  },
};

/** How well `group:artifact` fits a package; 0 where it does not. */
function likeness(coordinates: string, name: string): number {
  const isIn = (prefix?: string) => `${name}.`.startsWith(`${prefix}.`);
  if (isIn(KNOWN.get(coordinates))) return 2;
  const [group, artifact] = coordinates.split(":");
  const parts = name.toLowerCase().split(".");
  const isPart = (word: string) => parts.some((part) => part.startsWith(word));
  const wordsOf = (text: string) => text.toLowerCase().split(/[._-]/);
  const telling = (text: string) => wordsOf(text).filter((word) => !COMMON.has(word));
  // A package of one word, such as `okhttp3`, is rare in Java and usual elsewhere.
  const isNamed = telling(artifact).length > 0 && telling(artifact).every(isPart) && telling(group).some(isPart) &&
    (parts.length > 1 || /\d$/.test(name) && group.endsWith(`.${name}`));
  return Number(isIn(group) && !UMBRELLAS.includes(group)) +
    (isNamed ? 2 * wordsOf(artifact).filter(isPart).length : 0);
}

function parsePom(text: string): Release[] {
  const xml = text.replace(/<!--[^]*?-->/g, "").replace(/<(exclusions|plugins)>[^]*?<\/\1>/g, "");
  const tag = (within: string, name: string) =>
    within.split(`<${name}>`)[1]?.split(`</${name}>`)[0].trim() as string | undefined;
  const properties = tag(xml, "properties") ?? "";
  return [...xml.matchAll(/<(dependency|parent)>([^]*?)<\/\1>/g)].flatMap(([, , body]) => {
    const version = tag(body, "version")?.replace(/\$\{([^}]+)\}/g, (whole, key) => tag(properties, key) ?? whole);
    return release(`${tag(body, "groupId")}:${tag(body, "artifactId")}`, version);
  });
}

function parseGradle(text: string): Release[] {
  const script = text.replace(/^[ \t]*\/\/.*/gm, "");
  const valueOf = (key: string) => new RegExp(`\\b${key}[ \\t]*=[ \\t]*["']?([\\w.-]+)`).exec(script)?.[1];
  const filled = script.replace(/\$\{?(\w+)\}?/g, (whole, key) => valueOf(key) ?? whole);
  const named = /group\s*[:=]\s*["'](\S+)["'],\s*name\s*[:=]\s*["'](\S+)["'],\s*version\s*[:=]\s*["'](\S+)["']/g;
  return parseCoordinates(filled.replace(named, '"$1:$2:$3"'));
}

function parseCoordinates(text: string): Release[] {
  return [...text.matchAll(/(?:^|["'])([\w.-]+:[\w.-]+):([^\s"':@=]+)/gm)].flatMap(([, name, version]) =>
    release(name, version)
  );
}

function parseCatalog(text: string): Release[] {
  const catalog = text.replace(/^[ \t]*#.*/gm, "");
  const tables = (catalog.match(/\{.*\}/g) ?? []).flatMap((table) => {
    const name = tomlValue(table, "module") ?? `${tomlValue(table, "group")}:${tomlValue(table, "name")}`;
    const key = tomlValue(table, "(?:version\\.)?ref")?.replace(/\W/g, ".");
    return release(name, key ? tomlValue(catalog, key) : tomlValue(table, "version"));
  });
  return [...tables, ...parseCoordinates(catalog)];
}

/** A range, or a property that is set elsewhere, tells no version. */
function release(name: string, version?: string): Release[] {
  return version && /^\d[\w.-]*$/.test(version) ? [{ name, version }] : [];
}
