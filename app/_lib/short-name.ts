import { visibleName } from '@/lib/text/visible-name';

/** A name as it is shown. A client id may run to 32,767 characters. Names that differ mostly do so at an end. */
export const shortName = (name: string): string =>
  visibleName(name).replace(/^(.{60}).{2,}(.{24})$/su, '$1…$2');

/** The same for names that stand bare in a sentence. */
export const shortenWords = (text: string): string =>
  text.replace(/\S{120,}|(?!\s)[\p{Cc}\p{Cs}]/gu, shortName);
