export const UNLOCK_CENTS = 100;
export const MINUTE_CENTS = 15;
export const RIDE_CAP_CENTS = 1500;
export const MEMBER_FREE_MINUTES = 30;

/** The minutes between two times; a minute that has begun counts. */
export function minutesBetween(start, end) {
  return Math.ceil((end - start) / 60_000);
}

/** What a ride costs, in cents. */
export function fareFor(minutes, rider) {
  // A ride this short is someone swapping a faulty bike.
  if (minutes < 2) return 0;
  let cents = minutes * MINUTE_CENTS;
  if (rider.member) {
    cents = Math.max(0, cents - MEMBER_FREE_MINUTES * MINUTE_CENTS);
  } else {
    cents += UNLOCK_CENTS;
  }
  return Math.min(cents, RIDE_CAP_CENTS);
}
