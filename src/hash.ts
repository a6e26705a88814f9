/** A quick 64-bit string hash, as 14 base-36 digits. Note ids are cut from it, so its values must never change. */
export function hash(text: string): string {
  let a = 0x2545f491;
  let b = 0x6c8e9cf5;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    a = Math.imul(a ^ unit, 0x9e3779b1);
    a = (a << 13) | (a >>> 19);
    b = Math.imul(b + unit, 0x85ebca77) ^ a;
  }
  return digits(a ^ text.length) + digits(b);
}

function digits(word: number): string {
  word = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
  return ((word ^ (word >>> 16)) >>> 0).toString(36).padStart(7, "0");
}
