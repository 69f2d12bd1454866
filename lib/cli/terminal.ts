/** Control characters but for line breaks and tabs, and the marks that reorder text. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
/** Masking a shorter secret would garble ordinary words, and so give it away. */
const SHORTEST_MASKED = 6;

/** Spells out what could steer a terminal. JSON stays valid, with the same meaning. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** For outside text within a line, where a line break could forge the next. */
export const oneLine = (text: string): string => text.replaceAll('\n', '\\n');

/** A last defence: no part of the product is meant to put a secret in a message. */
export function maskSecrets(text: string, secrets: readonly string[]): string {
  return secrets
    .filter((secret) => secret.length >= SHORTEST_MASKED)
    .sort((one, other) => other.length - one.length)
    .reduce((masked, secret) => masked.replaceAll(secret, '***'), text);
}

export const print = (text: string): void => void process.stdout.write(`${printable(text)}\n`);

export const printError = (text: string): void =>
  void process.stderr.write(`brakelight: ${printable(text)}\n`);
