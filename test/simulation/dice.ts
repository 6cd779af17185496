/** Seeded chance (mulberry32), so that a seed replays a night exactly. */
export class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x9e3779b1);
  }

  next(): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 15), 1 | this.#state);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  chance = (odds: number) => this.next() < odds;
  between = (least: number, most: number) => least + Math.floor(this.next() * (most - least + 1));
  pick = <T>(choices: T[]): T => choices[this.between(0, choices.length - 1)];
}
