import { uniq } from 'es-toolkit';
import { FindingCharts } from '@/app/_components/chart/finding-charts';
import { clusterPage } from '@/app/_components/cluster-page';
import { FindingRows } from '@/app/_components/finding-list';
import { Fold } from '@/app/_components/fold';
import { IncidentTable } from '@/app/_components/incident-table';
import { keepDemoFaultsInView } from '@/app/_data/demo-range';
import { usesTable } from '@/app/_lib/uses-table';
import { isNarrowed } from '@/lib/answer/answer-facts';
import { rootCauses } from '@/lib/answer/harm-order';
import { DAY_MS } from '@/lib/model/time-range';
import { formatCount } from '@/lib/model/units';
import { loadEarlierIncidents } from '@/lib/queries/incidents';
import { loadNotes } from '@/lib/queries/notes';
import { asTeam } from '@/lib/queries/scope';
import { loadMargins, loadTriage } from '@/lib/queries/triage';
import { loadTriageCharts } from '@/lib/queries/triage-charts';
import { readTypedName } from '@/lib/queries/typed-name';
import { Notes } from './_notes/notes';
import { BlindSpots, PassedChecks } from './_triage/checks';
import { QuestionForm } from './_triage/question-form';
import { TeamOverview } from './_triage/team-overview';
import { TeamReply } from './_triage/team-reply';
import { askedIn, QUESTION_PARAMETERS } from './_triage/typed-name';
import { VerdictBanner } from './_triage/verdict-banner';
import { VerdictHistory } from './_triage/verdict-history';

export const metadata = { title: 'Triage' };

export default clusterPage(async (asker) => {
  await keepDemoFaultsInView(asker);
  const { team } = asker.query;
  const view = team ? asTeam(asker, team) : asker;
  const asked = await askedIn(view.query, (text) => readTypedName(view, text));
  const { question } = asked;
  const isTeams = view.role === 'member' && !isNarrowed(question);
  const triage = await loadTriage(view, question, view.moment);
  const [passed, notes, earlier] = await Promise.all([
    loadMargins(view, triage),
    loadNotes(asker),
    isNarrowed(question) ? [] : loadEarlierIncidents(view, DAY_MS),
  ]);

  const causes = rootCauses(triage);
  const advisories = triage.findings.filter(({ advisory }) => advisory);
  const cannotTell = triage.verdict === 'unknown';
  const blindSpots = (
    <BlindSpots blindSpots={triage.blindSpots} links={view.links} open={cannotTell} />
  );

  return (
    <>
      {/* On a phone the box and the strip follow the causes, so that their actions stay in sight. */}
      <div className="flex flex-col gap-2 sm:gap-3">
        <VerdictBanner view={view} triage={triage} asked={asked} />
        <QuestionForm view={asker} asked={asked} team={team ? view.memberOf[0] : undefined} />
        <VerdictHistory view={view} triage={triage} />
        {cannotTell && blindSpots}
        {causes.length > 0 && (
          <section>
            <h2 className="sr-only">Causes, the most harmful first</h2>
            <FindingRows view={view} findings={causes} />
          </section>
        )}
        {triage.messageForTeam && (
          <TeamReply message={triage.messageForTeam} isMember={asker.role === 'member'} />
        )}
      </div>
      {isTeams && <TeamOverview view={view} />}
      <FindingCharts
        title="Behind the verdict"
        view={view}
        charts={loadTriageCharts(view, triage, question)}
      />
      <div className="space-y-2">
        <PassedChecks passed={passed} />
        {!cannotTell && blindSpots}
        {advisories.length > 0 && (
          <Fold
            id="advisories"
            title="Worth fixing by day"
            gist={uniq(advisories.map(({ title }) => title)).join(' · ')}
          >
            <h2 className="sr-only">Advisories, which are no part of the verdict</h2>
            <FindingRows view={view} findings={advisories} />
          </Fold>
        )}
        {earlier.length > 0 && (
          <Fold
            title="In the day before this range"
            gist={formatCount(earlier.length, 'incident')}
            open={usesTable(view.query, 'earlier')}
          >
            <IncidentTable id="earlier" view={view} incidents={earlier} pageSize={5} />
          </Fold>
        )}
        <Notes view={asker} notes={notes} />
      </div>
    </>
  );
}, QUESTION_PARAMETERS);
