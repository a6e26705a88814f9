import assert from "node:assert/strict";
import { test } from "node:test";
import { Station } from "../src/station.js";

test("a faulty bike is passed over", () => {
  const station = new Station("Harbour", 4, [{ id: 1, charge: 90, faulty: true }, { id: 2, charge: 80 }]);
  assert.equal(station.release().id, 2);
});

test("an empty station has no bike to give", () => {
  assert.throws(() => new Station("Harbour", 4).release(), /No bike is ready/);
});

test("a full station takes no more", () => {
  const station = new Station("Harbour", 1);
  station.dock({ id: 1, charge: 90 });
  assert.throws(() => station.dock({ id: 2, charge: 80 }), /is full/);
});
