/** Fetch a release's hold'em table, and name the winner of the showdown on the page. */

import { CardError, type Evaluator, TableError, load, parseCards } from "pokerdat";

// As in artifacts/tables.lock. No other content is accepted, whoever serves it.
const DIGEST = "f07b022eccfdaa5c2b6e9d360e1e8d9ab02485aea14531975c614523b382054a";
const ADDRESS = `tables/1.0.0/poker-holdem-${DIGEST}.dat`;
const PLAYERS = [1, 2];

function field(id: string): HTMLInputElement | HTMLOutputElement {
  return document.getElementById(id) as HTMLInputElement | HTMLOutputElement;
}

function announce(text: string, isFault = false): void {
  field("result").value = text;
  field("result").classList.toggle("fault", isFault);
}

function scoreShowdown(poker: Evaluator): number[] {
  const board = parseCards(field("board").value);
  const holes = PLAYERS.map((player) => parseCards(field(`hole-${player}`).value));
  if (board.length < 3 || board.length > 5) throw new CardError("a board has three to five cards");
  if (holes.some((hole) => hole.length !== 2)) throw new CardError("each player has two cards");
  parseCards([...board, ...holes.flat()]); // Refuses a card that is dealt twice.
  return holes.map((hole) => poker.score([...hole, ...board]));
}

function update(poker: Evaluator): void {
  for (const player of PLAYERS) field(`hand-${player}`).value = "";
  try {
    const scores = scoreShowdown(poker);
    for (const [seat, player] of PLAYERS.entries()) {
      field(`hand-${player}`).value = poker.describe(scores[seat]);
    }
    const best = Math.max(...scores);
    const winners = PLAYERS.filter((_, seat) => scores[seat] === best);
    const outcome = winners.length === 1 ? `Player ${winners[0]} wins` : "The pot is split";
    announce(`${outcome}: ${poker.describe(best)}`);
  } catch (error) {
    if (!(error instanceof CardError)) throw error;
    announce(error.message, true);
  }
}

try {
  const poker = await load(fetch(ADDRESS), { digest: DIGEST });
  document.addEventListener("input", () => update(poker));
  update(poker);
} catch (error) {
  if (!(error instanceof TableError)) throw error;
  announce(error.message, true);
}
