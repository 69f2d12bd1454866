/** Control characters, and halves of surrogate pairs. Neither survives HTML, a text field or a terminal. */
const UNSHOWABLE = /[\p{Cc}\p{Cs}]/gu;

export const asEscape = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** The name with each of those as an escape, such as `\u0000`. It may be typed or pasted in that form. */
export const visibleName = (name: string): string => name.replace(UNSHOWABLE, asEscape);

/** The name that `visibleName` would show as this text. */
export const nameShownAs = (text: string): string =>
  text.replace(/\\u(00[01][0-9a-f]|007f|00[89][0-9a-f]|d[89a-f][0-9a-f]{2})/gi, (_, code: string) =>
    String.fromCharCode(parseInt(code, 16)),
  );
