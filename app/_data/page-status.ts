import type { InputError } from '@/lib/model/input-error';
import { accessForWeb } from '@/lib/queries/web';

export function statusOf({ code }: InputError): number {
  if (code.startsWith('unknown-')) return 404;
  if (code === 'forbidden') return 403;
  return code === 'body-too-large' ? 413 : 400;
}

/** Makes the page that explains this mistake a 4xx. Call it before anything is streamed. */
export const refusePage = (error: InputError): void =>
  accessForWeb()?.setPageStatus(statusOf(error));
