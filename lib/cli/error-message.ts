const PROGRAMMING_ERRORS = [TypeError, RangeError, ReferenceError, SyntaxError];

/** The message; or the stack, where the fault is Brakelight's own and needs reporting. */
export function errorMessage(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (PROGRAMMING_ERRORS.some((kind) => error instanceof kind)) return error.stack ?? error.message;
  // Node reports a host with several addresses as one error each, under no message.
  if (error instanceof AggregateError && !error.message) return errorMessage(error.errors[0]);
  return error.message;
}
