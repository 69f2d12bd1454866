const ZERO = '0'.charCodeAt(0);

/**
 * How often each number is in a list such as `1,2,,1`. Joining a column's numbers and counting them
 * here is several times quicker than having the database group by them.
 */
export function countNumbers(list: string): Map<number, number> {
  const counts = new Map<number, number>();
  let number = -1;
  for (let index = 0; index <= list.length; index += 1) {
    const digit = index < list.length ? list.charCodeAt(index) - ZERO : -1;
    if (digit >= 0) number = 10 * Math.max(number, 0) + digit;
    else if (number >= 0) {
      counts.set(number, (counts.get(number) ?? 0) + 1);
      number = -1;
    }
  }
  return counts;
}
