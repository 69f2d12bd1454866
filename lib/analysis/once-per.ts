/**
 * Remembers what `work` made of an object for as long as that object lives. For lists that are
 * never changed, and stay the same object from poll to poll while they hold, as the partitions do.
 */
export function oncePer<Input extends object, Result extends object>(
  work: (input: Input) => Result,
): (input: Input) => Result {
  const results = new WeakMap<Input, Result>();
  return (input) => {
    let result = results.get(input);
    if (!result) results.set(input, (result = work(input)));
    return result;
  };
}
