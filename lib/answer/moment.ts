import { differenceBy, uniqBy } from 'es-toolkit';
import type { Answer } from '@/lib/model/triage';
import { formatCount } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { plainText } from '@/lib/text/plain-text';
import { joined, say } from '@/lib/text/words';

const troubles = ({ findings }: Answer) =>
  findings.filter(({ advisory, expected }) => !advisory && !expected);

/** What the range holds besides the moment. */
function besides(moment: Answer, around: Answer): Words[] {
  const caveats = differenceBy(around.caveats, moment.caveats, plainText);
  const [first, ...rest] = differenceBy(troubles(around), troubles(moment), ({ key }) => key);
  if (!first && moment.verdict === around.verdict) return caveats;
  if (!first) return [say`In the range around it: ${around.summary}`];
  const more = rest.length > 0 ? ` (and ${formatCount(rest.length, 'other finding')})` : '';
  return [say`At other times in the range${more}: ${first.summary} ${first.when}`, ...caveats];
}

/** For a question about a moment, which is shown with the time around it. */
export function leadWithMoment(moment: Answer, around: Answer): Answer {
  const headline =
    moment.verdict === around.verdict
      ? around.headline
      : `At that moment: ${moment.headline.toLowerCase()}. Around it: ${around.headline.toLowerCase()}`;
  return {
    ...around,
    headline,
    sentence: moment.sentence,
    qualifiers: uniqBy([...moment.qualifiers, ...around.qualifiers], plainText),
    summary: joined([moment.summary, ...besides(moment, around)], ' '),
  };
}
