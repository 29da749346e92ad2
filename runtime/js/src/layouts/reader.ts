/** Scores hands of one size. Making one is what unpacks its sections, and proves their bounds. */
export interface Reader {
  /**
   * The score, or UNREAD if the hand has fewer cards than that size. It never has more.
   *
   * holdings.ts says what a weight is. The jokers are distinct, the highest first.
   */
  read(weight: number, jokers: readonly number[]): number;
}
