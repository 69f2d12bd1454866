/**
 * Asks the candidates in order, and takes the first answer. The next one is asked as soon as one
 * fails, or when none has answered for `hedgeMs`. Rejects with every error, in candidate order.
 */
export function firstAnswer<Candidate, Answer>(
  candidates: readonly Candidate[],
  hedgeMs: number,
  ask: (candidate: Candidate) => Promise<Answer>,
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const errors: unknown[] = [];
    let asked = 0;
    let failures = 0;
    let isAnswered = false;
    let hedge: NodeJS.Timeout | undefined;

    function askNext() {
      clearTimeout(hedge);
      if (failures === candidates.length) reject(new AggregateError(errors));
      const index = asked;
      const candidate = candidates[index];
      if (isAnswered || candidate === undefined) return;
      asked++;
      hedge = setTimeout(askNext, hedgeMs);
      ask(candidate).then(
        (answer) => {
          isAnswered = true;
          clearTimeout(hedge);
          resolve(answer);
        },
        (error: unknown) => {
          errors[index] = error;
          failures++;
          askNext();
        },
      );
    }
    askNext();
  });
}
