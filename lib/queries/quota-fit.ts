import { fitOf, type FitCheck } from '@/lib/analysis/capacity/fit/fit';
import { describeCheck, fitCaveats, summariseFit } from '@/lib/analysis/capacity/fit/fit-text';
import { parseAmount } from '@/lib/analysis/quotas/limit-text';
import { InputError } from '@/lib/model/input-error';
import { QUOTA_KEYS } from '@/lib/model/quota';
import { SECOND_MS } from '@/lib/model/time-range';
import { capital, say } from '@/lib/text/words';
import { refuseMembers, type ClusterScope } from './scope';

export const FIT_FIELDS = ['bytesIn', 'bytesOut'] as const;
type FitFields = Partial<Record<(typeof FIT_FIELDS)[number], string>>;

const isNothing = (text: string) => /^\s*(0+(\.0*)?\s*([kmgt]i?)?b?(\/s)?)?\s*$/i.test(text);

function parseTraffic({ bytesIn = '', bytesOut = '' }: FitFields) {
  if (!bytesIn.trim() && !bytesOut.trim()) {
    throw new InputError(
      'invalid-parameter',
      'Give bytesIn, bytesOut or both, in bytes a second, such as 5242880 or 5 MiB.',
    );
  }
  const rate = (name: string, text: string) =>
    isNothing(text) ? 0 : parseAmount(name, QUOTA_KEYS.produce, text, 'invalid-parameter');
  return { bytesIn: rate('bytesIn', bytesIn), bytesOut: rate('bytesOut', bytesOut) };
}

const told = (check: FitCheck) => ({ ...check, summary: say`${capital(describeCheck(check))}.` });

/** Whether so much more traffic fits at the peak of the range. */
export async function loadFit(scope: ClusterScope, fields: FitFields) {
  refuseMembers(scope, 'The cluster’s capacity');
  const added = parseTraffic(fields);
  const room = await scope.store.room(scope.cluster, scope.range);
  const fit = fitOf(room, added);
  const isKnown = !('unknown' in room);
  return {
    fits: fit.brokerDown.fits,
    summary: summariseFit(room, fit, added),
    ...added,
    peak: isKnown ? room.peak : null,
    measuredSeconds: isKnown ? Math.round(room.measuredMs / SECOND_MS) : null,
    atPeak: told(fit.atPeak),
    brokerDown: told(fit.brokerDown),
    caveats: isKnown ? fitCaveats(room, added) : [],
  };
}
