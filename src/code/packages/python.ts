import {
  type Ecosystem,
  firstOf,
  lockedTables,
  namesIn,
  readManifest,
  type Release,
  versionsNamed,
} from "./manifests.ts";

/** Well-known distributions that are imported by another name, for a checkout in which nothing is installed. */
const KNOWN = new Map([
  ["attr", "attrs"],
  ["bs4", "beautifulsoup4"],
  ["cv2", "opencv-python"],
  ["dateutil", "python-dateutil"],
  ["dotenv", "python-dotenv"],
  ["git", "gitpython"],
  ["google.protobuf", "protobuf"],
  ["jwt", "pyjwt"],
  ["OpenSSL", "pyopenssl"],
  ["PIL", "pillow"],
  ["psycopg2", "psycopg2-binary"],
  ["rest_framework", "djangorestframework"],
  ["serial", "pyserial"],
  ["skimage", "scikit-image"],
  ["sklearn", "scikit-learn"],
  ["yaml", "pyyaml"],
  ["zmq", "pyzmq"],
]);

const FEW = 20;

/** As PEP 503 compares names. */
const normal = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-");

export const python: Ecosystem = {
  locked(folder, module) {
    const releases = lockFilesIn(folder).map(([file, parse]) => readManifest(`${folder}/${file}`, parse) ?? []);
    const named = (names: string[]) =>
      firstOf(
        ...releases.flatMap((some) =>
          names.map((name) => () => versionsNamed(some, (other) => normal(other) === normal(name)))
        ),
      );
    if (releases.length === 0) return [];
    return firstOf(
      () => named(modulesAround(module).flatMap((name) => [name, KNOWN.get(name) ?? []].flat())),
      () => named(providersOf(folder, module).map(({ name }) => name)),
    );
  },
  present: (folder, module) => providersOf(folder, module).map(({ version }) => version),
  installed: (folder) =>
    sitesOf(folder).flatMap((site) =>
      namesIn(site).filter((name) => /^\w+$/.test(name)).map((name) => ({ name, folder: `${site}/${name}` }))
    ),
};

function lockFilesIn(folder: string): [file: string, parse: (text: string) => Release[]][] {
  const names = namesIn(folder);
  const locks = names.filter((name) => /^(?:(?:uv|poetry|pdm)\.lock|pylock\.toml)$/.test(name));
  const lists = [
    ...names.filter((name) => /(?:requirements|constraints).*\.txt$/.test(name)).sort((a, b) => a.length - b.length),
    ...namesIn(`${folder}/requirements`).filter((name) => name.endsWith(".txt")).map((name) => `requirements/${name}`),
  ];
  const readBy = (parse: (text: string) => Release[], files: string[]) =>
    files.map((file): [string, typeof parse] => [file, parse]);
  return [
    ...readBy(lockedTables, locks),
    ...readBy(parsePipfile, names.filter((name) => name === "Pipfile.lock")),
    ...readBy(parseRequirements, lists),
  ];
}

/** Only a pin tells a version. */
function parseRequirements(text: string): Release[] {
  const pins = text.matchAll(/^[ \t]*(\w[\w.-]*)[ \t]*(?:\[[^\]\n]*\])?[ \t]*===?[ \t]*([\w.!+-]+)(?![\w.!+*-])/gm);
  return Array.from(pins, ([, name, version]) => ({ name, version }));
}

function parsePipfile(text: string): Release[] {
  const json = JSON.parse(text);
  return Object.entries<Partial<Release>>({ ...json.develop, ...json.default }).flatMap(([name, { version }]) =>
    version ? [{ name, version: version.replace(/^=+/, "") }] : []
  );
}

/** `a.b.c`, `a.b` and `a`. */
function modulesAround(module: string): string[] {
  return module.split(".").map((_, index, parts) => parts.slice(0, parts.length - index).join("."));
}

/** The `site-packages` of the project's virtual environments, or else of the one that is active. */
function sitesOf(folder: string): string[] {
  const inside = (environment: string) =>
    [
      ...namesIn(`${environment}/lib`).map((python) => `${environment}/lib/${python}/site-packages`),
      `${environment}/Lib/site-packages`,
    ].filter((site) => namesIn(site).length > 0);
  const active = Deno.env.get("VIRTUAL_ENV");
  const isPython = () => namesIn(folder).some((name) => /\.py$|^pyproject\.toml$|^requirements/.test(name));
  return firstOf(
    () =>
      namesIn(folder).filter((name) => /^\.?(?:v|virtual)?env/.test(name)).flatMap((name) =>
        inside(`${folder}/${name}`)
      ),
    () => active && isPython() ? inside(active) : [],
  );
}

/** The installed distributions that hold a module. Several may share its first name, as in `google.cloud.storage`. */
function providersOf(folder: string, module: string): Release[] {
  return sitesOf(folder).flatMap((site) => {
    const names = namesIn(site);
    const [top] = module.split(".");
    const all = names.flatMap((entry) => {
      const [, name, version] = /^([^-]+)-([^-]+)(?:-.*)?\.(?:dist|egg)-info$/.exec(entry) ?? [];
      return name ? [{ name, version, info: `${site}/${entry}` }] : [];
    });
    const named = (name: string) => () => all.filter((each) => normal(each.name) === normal(name));
    // A standard module is in none of them, and must not cost a look into each.
    const searched = all.length <= FEW || names.some((name) => name.split(".")[0] === top) ? all : [];
    const holding = (name: string) => () => searched.filter(({ info }) => modulesIn(info).has(name));
    return firstOf(
      ...modulesAround(module).map(named),
      ...modulesAround(module).map(holding),
      named(KNOWN.get(top) ?? top),
    );
  });
}

function modulesIn(info: string): Set<string> {
  const recorded = readManifest(`${info}/RECORD`, parseModules);
  return recorded?.size ? recorded : readManifest(`${info}/top_level.txt`, parseTopLevel) ?? new Set();
}

function parseModules(record: string): Set<string> {
  const files = record.matchAll(/^(\w+(?:\/\w+){0,2})(?:\/|\.(?:py|[\w.-]*so|[\w.-]*pyd),)/gm);
  return new Set([...new Set(Array.from(files, ([, path]) => path.replaceAll("/", ".")))].flatMap(modulesAround));
}

function parseTopLevel(text: string): Set<string> {
  return new Set(text.split(/\s+/));
}
