import { fareFor, minutesBetween } from "./fares.js";
import { redeem } from "./vouchers.js";

/** The rides that are under way, one for each rider. */
export class Rides {
  #open = new Map();

  start(rider, station, now) {
    if (this.#open.has(rider.id)) throw new Error(`${rider.name} already has a bike.`);
    const bike = station.release();
    this.#open.set(rider.id, { bike, startedAt: now });
    return bike;
  }

  /** Takes the bike back and charges the rider. Gives the fare, in cents. */
  finish(rider, station, now, voucher) {
    const ride = this.#open.get(rider.id);
    if (!ride) throw new Error(`${rider.name} has no bike.`);
    this.#open.delete(rider.id);
    station.dock(ride.bike);

    let cents = fareFor(minutesBetween(ride.startedAt, now), rider);
    if (voucher) cents = redeem(voucher, cents);
    rider.balance -= cents;
    return cents;
  }
}
