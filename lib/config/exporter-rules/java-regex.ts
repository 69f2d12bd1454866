import { escapeRegExp } from 'es-toolkit';

const CLASSES: Record<string, string> = {
  Lower: 'a-z',
  Ll: 'a-z',
  Upper: 'A-Z',
  Lu: 'A-Z',
  Alpha: 'a-zA-Z',
  L: 'a-zA-Z',
  Digit: '0-9',
  N: '0-9',
  Alnum: 'a-zA-Z0-9',
  XDigit: '0-9a-fA-F',
  Punct: '!-/:-@[-`{-~',
  Graph: '!-~',
  Print: ' -~',
  Blank: ' \\t',
  Space: '\\s',
};
const ANCHORS: Record<string, string> = { '\\A': '^', '\\z': '$', '\\Z': '$' };

const TOKEN =
  /\\Q.*?(?:\\E|$)|\\p\{\w+\}|\\.|\(\?[a-z]*(?:-[a-z]+)?[:)]|\(\?>|(?:[*+?]|\{\d+,?\d*\})\+|&&|./gs;

/**
 * Java's syntax in JavaScript's, or a SyntaxError. Possessive and atomic parts become plain ones,
 * and a flag holds for the whole pattern: both can only let more match.
 */
export function javaRegex(pattern: string): RegExp {
  let [depth, flags] = [0, 's'];
  const unsupported = (token: string) => new SyntaxError(`Brakelight cannot apply ${token}`);

  function translate(token: string): string {
    if (token.startsWith('\\Q')) return escapeRegExp(token.slice(2).replace(/\\E$/, ''));
    if (/^\\[ph]/.test(token)) {
      const members = CLASSES[token === '\\h' ? 'Blank' : token.slice(3, -1)];
      if (!members) throw unsupported(token);
      return depth > 0 ? members : `[${members}]`;
    }
    if (/^\\[PGHRVX]$/.test(token)) throw unsupported(token);
    // A class within a class adds to it.
    if (token === '[') return depth++ === 0 ? token : '';
    if (depth > 0) {
      if (token === '&&') throw unsupported(token);
      return token === ']' && --depth > 0 ? '' : token;
    }
    const [, turnedOn, end] = /^\(\?([a-z]*)[a-z-]*([:)])$/.exec(token) ?? [];
    if (turnedOn?.includes('x')) throw unsupported(token);
    if (turnedOn?.includes('i')) flags = 'si';
    if (end === ')') return '';
    if (end === ':' || token === '(?>') return '(?:';
    return ANCHORS[token] ?? (/^[*+?{].*\+$/.test(token) ? token.slice(0, -1) : token);
  }

  const source = pattern.replace(TOKEN, translate);
  return new RegExp(source, flags);
}
