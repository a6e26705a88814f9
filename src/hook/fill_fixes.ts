/** Brings the cache of past fixes up to HEAD, as a process of its own. */
import { FixHistory } from "../code/fixes/history.ts";
import { Past } from "../code/past.ts";
import { statOf } from "../files.ts";
import { mergeLayers, readLayers } from "../store/settings.ts";
import { Shadow } from "../store/shadow.ts";

/** A git that hangs must not keep this process, and its lock, for ever. */
const PATIENCE_MS = 10 * 60_000;

setTimeout(() => Deno.exit(1), PATIENCE_MS);
const shadow = new Shadow(Deno.args[0]);
const { history } = mergeLayers(await readLayers(shadow, { lenient: true, warn() {} }), false);
if (history && shadow.exists()) {
  Deno.mkdirSync(shadow.stateFolder, { recursive: true });
  using lock = Deno.openSync(`${shadow.stateFolder}/reading-fixes`, { write: true, create: true });
  await lock.lock(true);
  const fixes = await FixHistory.at({ shadow, past: new Past(shadow) });
  await fixes?.fill((file) => statOf(`${shadow.root}/${file}`) !== null);
}
// The timer would keep it alive.
Deno.exit(0);
