/** A code such as `SPRING-25-5`: a campaign, a percentage off, and a check digit. */
export function issue(campaign, percent) {
  const body = `${campaign}-${percent}`;
  return `${body}-${checkDigit(body)}`;
}

/** A fare after a voucher, in cents. */
export function redeem(code, cents) {
  const [campaign, percent, digit] = code.split("-");
  if (Number(digit) !== checkDigit(`${campaign}-${percent}`)) throw new Error(`${code} is not a voucher.`);
  return cents - Math.round(cents * Number(percent) / 100);
}

function checkDigit(text) {
  return [...text].reduce((sum, letter) => sum + letter.codePointAt(0), 0) % 10;
}
