import assert from "node:assert/strict";
import { test } from "node:test";
import { Rides } from "../src/rides.js";
import { Station } from "../src/station.js";
import { issue } from "../src/vouchers.js";

const MINUTE = 60_000;

function startRide() {
  const rides = new Rides();
  const rider = { id: 7, name: "Rider 7", member: false, balance: 2000 };
  rides.start(rider, new Station("Harbour", 4, [{ id: 1, charge: 90 }, { id: 2, charge: 80 }]), 0);
  return { rides, rider, market: new Station("Market", 4) };
}

test("a ride moves a bike, and has a fare", () => {
  const { rides, rider, market } = startRide();
  assert.equal(rides.finish(rider, market, 10 * MINUTE), 250);
  assert.equal(market.bikes.length, 1);
});

test("a voucher takes its share off the fare", () => {
  const { rides, rider, market } = startRide();
  assert.equal(rides.finish(rider, market, 10 * MINUTE, issue("SPRING", 20)), 200);
});

test("a rider has one bike at a time", () => {
  const { rides, rider, market } = startRide();
  assert.throws(() => rides.start(rider, market, MINUTE), /already has a bike/);
});
