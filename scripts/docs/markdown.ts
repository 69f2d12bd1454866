export const code = (value: unknown) =>
  value === undefined || value === null || typeof value === 'object' ? '' : `\`${value}\``;

export const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
