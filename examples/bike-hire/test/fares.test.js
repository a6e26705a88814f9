import assert from "node:assert/strict";
import { test } from "node:test";
import { fareFor, minutesBetween } from "../src/fares.js";

test("a visitor pays to unlock, and by the minute", () => {
  assert.equal(fareFor(10, { member: false }), 250);
});

test("a member's first half hour is free", () => {
  assert.equal(fareFor(25, { member: true }), 0);
  assert.equal(fareFor(40, { member: true }), 150);
});

test("swapping a bike costs nothing", () => {
  assert.equal(fareFor(1, { member: false }), 0);
});

test("a long ride costs no more than the cap", () => {
  assert.equal(fareFor(600, { member: false }), 1500);
});

test("a minute that has begun counts", () => {
  assert.equal(minutesBetween(0, 61_000), 2);
});
