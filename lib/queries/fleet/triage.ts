import {
  moreUrgentFirst,
  noAnswer,
  overallAnswer,
  type ClusterAnswer,
} from '@/lib/answer/across-clusters';
import { nothingSeenOf } from '@/lib/answer/team-scope';
import { describeTeams } from '@/lib/model/teams';
import { QUESTION_KINDS, type Answer, type TriageQuestion } from '@/lib/model/triage';
import { parseRangeAndMoment } from '@/lib/model/typed-time';
import { checkName } from '../names';
import { withPastedNames } from '../pasted-names';
import type { ClusterScope, Viewer } from '../scope';
import type { AskedTime } from '../sharing/asked';
import { loadTriage } from '../triage';
import { joinReadings, readTypedName } from '../typed-name';
import { loadVerdict } from '../verdict';
import { askEachCluster, clustersDuring, scopeIn } from './each-cluster';

const namesIn = (question: TriageQuestion) =>
  QUESTION_KINDS.flatMap((kind) => {
    const name = question[kind];
    return name === undefined ? [] : { kind, name };
  });

/** A client lives in few clusters. The others must not outrank those, unless they are out of sight. */
async function asideOf(scope: ClusterScope, question: TriageQuestion, answer: Answer) {
  if (answer.verdict !== 'unknown') return null;
  if (scope.cluster.retiredAt !== null) return 'retired';
  if (answer.findings.some(({ possible }) => possible)) return null;
  const doubts = answer.blindSpots.filter(({ essential }) => essential);
  if (doubts.length === 1 && doubts[0]?.summary === nothingSeenOf(describeTeams(scope.teams))) {
    return 'name-not-seen';
  }
  const unseen = await Promise.all(
    namesIn(question).map(({ kind, name }) => checkName(scope, kind, name)),
  );
  if (!unseen.some(Boolean)) return null;
  const { timeline } = await loadVerdict({ ...scope, withoutAdvice: true });
  return timeline.at(-1)?.verdict === 'unknown' ? null : 'name-not-seen';
}

/** Each cluster's own answer, the most urgent first. One that cannot be read is `unknown`. */
export async function loadFleetTriage(viewer: Viewer, time: AskedTime, asked: TriageQuestion = {}) {
  const { range } = parseRangeAndMoment(time, Date.now());
  const { replies, unread } = await askEachCluster(
    await clustersDuring(viewer, range),
    async (cluster): Promise<ClusterAnswer> => {
      const scope = scopeIn(viewer, cluster, time);
      const question = await withPastedNames(scope, asked);
      const answer = await loadTriage(scope, question, scope.moment);
      const aside = await asideOf(scope, question, answer);
      return { cluster: cluster.name, ...scope.range, ...answer, aside };
    },
  );
  const clusters = [
    ...unread.map(({ cluster, problem }) => ({
      ...{ cluster, aside: null },
      ...{ ...range, ...noAnswer(range, problem) },
    })),
    ...replies,
  ].sort((a, b) => Number(Boolean(a.aside)) - Number(Boolean(b.aside)) || moreUrgentFirst(a, b));
  const name = namesIn(asked).map((each) => `${each.kind} “${each.name}”`);
  const isTeam = name.length === 0 && viewer.role === 'member';
  if (isTeam) name.push(describeTeams(viewer.teams));
  return { ...range, ...overallAnswer(clusters, name.join(', ') || null, isTeam), clusters };
}

/** What a name is in any of the clusters. */
export async function readNameInFleet(viewer: Viewer, time: AskedTime, text: string) {
  const { range } = parseRangeAndMoment(time, Date.now());
  const { replies } = await askEachCluster(await clustersDuring(viewer, range), (cluster) =>
    readTypedName(scopeIn(viewer, cluster, time), text),
  );
  return joinReadings(replies);
}
