import { type Anchor, printAnchor } from "../format/anchor.ts";
import { plural } from "../text.ts";
import { settle } from "../upkeep/update/settle.ts";
import { operation } from "./core/operation.ts";

/** Code has gone from each place of `from` to the same of `to`. Its notes follow, where the saved files bear that out. */
export default operation({
  actors: ["person"],
  input: {
    from: { value: "ANCHOR", multiple: true, required: true },
    to: { value: "ANCHOR", multiple: true, required: true },
  },
  async run(context, { from, to }) {
    const wanted = new Map(from.map((place, at) => [place, to[at]]));
    const { changes, homes, ids } = await settle(await context.project(), wanted);
    const count = changes.filter(({ id }) => id).length;
    const isInPlace = (file: string) => from.some((place) => place.startsWith(`${file}::`));
    const isMember = (home: Anchor) => homes.some((other) => printAnchor(home).startsWith(`${printAnchor(other)}.`));
    const names = [
      ...new Set(
        homes.filter((home) => !isMember(home)).map((home) => isInPlace(home.file) && home.symbol || printAnchor(home)),
      ),
    ];
    const more = names.length > 1 ? ` and ${plural(names.length - 1, "other place")}` : "";
    const message = count > 0 ? `Moved ${plural(count, "note")} to ${names[0]}${more}.` : null;
    return { value: { changes, ids, message }, text: () => message ?? [] };
  },
});
