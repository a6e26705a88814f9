/** Past bug fixes, read from git's history. A hook or a keystroke imports `stored.ts` and `undone.ts` alone. */
export { FixHistory } from "./history.ts";
export { diffOf, undoFix } from "./patch.ts";
export { countBySymbol, isFixOf, placeAll, type PlacedFix, placeFixes } from "./place.ts";
export { guards, type PastFix } from "./stored.ts";
export { bringsBack, undoneBy } from "./undone.ts";
