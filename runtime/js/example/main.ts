/** An odds calculator. The worker has one spot at a time, and then gets the latest. */

import type { Answer, Spot } from "./worker.js";

const MOST_PLAYERS = 10;

const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
const rows: HTMLElement[] = [];
let asked: string | undefined;

function find(selector: string, within: ParentNode = document): HTMLInputElement {
  return within.querySelector(selector) as HTMLInputElement;
}

function addPlayer(hand: string): void {
  const template = document.querySelector("template") as HTMLTemplateElement;
  const row = find(".player", template.content).cloneNode(true) as HTMLElement;
  find("span", row).textContent = `Player ${rows.push(row)}`;
  find("input", row).value = hand;
  find("#players").append(row);
  find("#add").disabled = rows.length === MOST_PLAYERS;
}

function readSpot(): { spot: Spot; seated: HTMLElement[] } {
  const seated = rows.filter((row) => find("input", row).value.trim());
  const hands = seated.map((row) => find("input", row).value);
  return { spot: { hands, board: find("#board").value, dead: find("#dead").value }, seated };
}

function ask(): void {
  if (asked) return;
  const { spot } = readSpot();
  asked = JSON.stringify(spot);
  worker.postMessage(spot);
}

function percent(share: number): string {
  return `${(100 * share).toFixed(2)}%`;
}

function show(answer: Answer, seated: HTMLElement[]): void {
  for (const row of rows) find("strong", row).textContent = "";
  find("#result").classList.toggle("fault", "fault" in answer);
  if ("fault" in answer) {
    const nameOf = (_: string, seat: string) => find("span", seated[Number(seat)]).textContent;
    find("#result").value = answer.fault.replace(/hands\[(\d+)\]/g, nameOf);
    return;
  }
  const { odds, madeHands } = answer;
  seated.forEach((row, seat) => {
    const details = [`wins ${percent(odds.win[seat])}`, `ties ${percent(odds.tie[seat])}`];
    find("strong", row).textContent = percent(odds.equity[seat]);
    find("meter", row).value = String(odds.equity[seat]);
    find("small", row).textContent = [...details, madeHands[seat]].filter(Boolean).join(" · ");
  });
  const deals = `${odds.deals.toLocaleString("en")} ${odds.deals === 1 ? "deal" : "deals"}`;
  const error = `a standard error of at most ${percent(Math.max(...odds.stderr))}`;
  find("#result").value = odds.exact
    ? `Exact, over ${deals}`
    : `Sampled from ${deals}, with ${error}`;
}

worker.addEventListener("message", (event: MessageEvent<Answer>) => {
  const { spot, seated } = readSpot();
  const isCurrent = asked === JSON.stringify(spot);
  asked = undefined;
  if (isCurrent) show(event.data, seated);
  else ask();
});
document.addEventListener("input", ask);
find("#add").addEventListener("click", () => {
  addPlayer("* *");
  ask();
});

["Ah Kh", "Qs Qd"].forEach(addPlayer);
ask();
