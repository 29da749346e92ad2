/** Work out the odds off the page's thread, so that typing never waits for them. */

import { type Equity, formatCards, load, parseCards } from "pokerdat";

export interface Spot {
  hands: string[];
  board: string;
  dead: string;
}
export type Answer = { odds: Equity; madeHands: string[] } | { fault: string };

const loading = load();

async function answer({ hands, board, dead }: Spot): Promise<Answer> {
  try {
    const poker = await loading;
    const odds = poker.equity(hands, { board, dead });
    const madeHands = hands.map((hand) => {
      if (/\*|random|any/i.test(hand) || parseCards(board).length < 3) return "";
      const best = poker.bestHand(hand, board);
      return `${poker.category(poker.score(best))}: ${formatCards(best)}`;
    });
    return { odds, madeHands };
  } catch (error) {
    return { fault: (error as Error).message };
  }
}

addEventListener("message", (event: MessageEvent<Spot>) => {
  void answer(event.data).then((found) => postMessage(found));
});
