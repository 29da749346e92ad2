declare module "phe" {
  const phe: {
    evaluateCardCodes: (codes: number[]) => number;
    evaluateCardsFast: (names: string[]) => number;
    evaluateBoard: (text: string) => number;
  };
  export default phe;
}

declare module "phe/lib/evaluator7.js" {
  export default function evaluateSeven(...codes: number[]): number;
}
