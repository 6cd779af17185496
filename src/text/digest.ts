// Short fingerprints, for telling things apart. Loading node:crypto would slow every hook.
// Folders are named by them, so the arithmetic never changes.

export function digest(text: string): string {
  return digestBytes(new TextEncoder().encode(text));
}

/** Two lanes in the manner of FNV-1a, four bytes at a step. */
export function digestBytes(bytes: Uint8Array): string {
  const words = new Int32Array(Math.ceil(bytes.length / 4));
  new Uint8Array(words.buffer).set(bytes);
  const { imul } = Math;
  let a = 0x811c9dc5;
  let b = bytes.length;
  for (let i = 0, count = words.length; i < count; i++) {
    const word = words[i] ?? 0;
    a = imul(a ^ word, 0x01000193);
    b = imul(b ^ word, 0x5bd1e995);
    b ^= b >>> 15;
  }
  return (a >>> 0).toString(36).padStart(7, '0') + (b >>> 0).toString(36).padStart(7, '0');
}
