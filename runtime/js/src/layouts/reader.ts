/** Scores hands of one size. Making one is what unpacks its sections, and proves their bounds. */
export interface Reader {
  /** The hand must be legal. holdings.ts says what its two words are. */
  read(minors: number, majors: number): number;
}
