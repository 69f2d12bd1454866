import { FindingCharts } from '@/app/_components/chart/finding-charts';
import { clusterPage } from '@/app/_components/cluster-page';
import { CommandBlock } from '@/app/_components/command-block';
import { FindingList } from '@/app/_components/finding-list';
import { IncidentTable } from '@/app/_components/incident-table';
import { Section } from '@/app/_components/section';
import { TroubleLanes } from '@/app/_components/trouble-lanes';
import { QUESTION_KINDS } from '@/lib/model/triage';
import { loadEarlierIncidents, loadIncidents } from '@/lib/queries/incidents';
import { loadNotes } from '@/lib/queries/notes';
import { asTeam } from '@/lib/queries/scope';
import { loadTriage } from '@/lib/queries/triage';
import { loadTriageCharts } from '@/lib/queries/triage-charts';
import { questionOf } from '@/app/_lib/question';
import { incidentLane } from '@/lib/answer/incidents/timeline';
import { DAY_MS } from '@/lib/model/time-range';
import { plainText } from '@/lib/text/plain-text';
import { Notes } from './_notes/notes';
import { BlindSpots, PassedChecks } from './_triage/checks';
import { QuestionForm } from './_triage/question-form';
import { TeamOverview } from './_triage/team-overview';
import { VerdictBanner } from './_triage/verdict-banner';

export const metadata = { title: 'Triage' };

/** More would push the evidence off the screen. */
const MOST_LANES = 6;

const PARAMETERS = [...QUESTION_KINDS, 'team'];

export default clusterPage(async (asker) => {
  const { team } = asker.query;
  const view = team ? asTeam(asker, team) : asker;
  const { links } = view;
  const question = questionOf(view.query);
  const isTeams = view.role === 'member' && Object.keys(question).length === 0;
  const triage = await loadTriage(view, question, view.moment);
  const [notes, incidents, earlier] = await Promise.all([
    loadNotes(asker),
    loadIncidents(view),
    Object.keys(question).length === 0 ? loadEarlierIncidents(view, DAY_MS) : [],
  ]);

  const advisories = triage.findings.filter(({ advisory }) => advisory);
  const findings = triage.findings.filter(({ advisory }) => !advisory);
  const holding = findings.filter(({ ongoing }) => ongoing);
  const ended = findings.filter(({ ongoing }) => !ongoing);
  const leading = holding.length > 0 ? holding : ended.slice(0, 1);
  const lanes = incidents
    .filter(({ id, key }) => findings.some((one) => one.incidentId === id || one.key === key))
    .map(incidentLane);
  const blindSpots = <BlindSpots blindSpots={triage.blindSpots} links={links} />;
  const cannotTell = triage.verdict === 'unknown';

  return (
    <>
      <div className="space-y-3">
        <VerdictBanner view={view} triage={triage} question={question} />
        <QuestionForm view={asker} question={question} team={team ? view.memberOf[0] : undefined} />
      </div>
      {isTeams && <TeamOverview view={view} incidents={[...incidents, ...earlier]} />}
      {ended.length > 0 && lanes.length > 1 && lanes.length <= MOST_LANES && (
        <TroubleLanes lanes={lanes} />
      )}
      <FindingList
        view={view}
        title={holding.length > 0 && view.live ? 'What is happening' : 'What happened'}
        findings={leading}
        unfolded={2}
      />
      {cannotTell && blindSpots}
      {triage.messageForTeam && (
        <Section
          id="reply"
          title={asker.role === 'member' ? 'In short, to pass on' : 'To send back to the team'}
        >
          <div className="card p-1.5">
            <CommandBlock text={plainText(triage.messageForTeam)} prose />
          </div>
        </Section>
      )}
      <FindingList
        view={view}
        title="Also in this range"
        findings={ended.filter((finding) => !leading.includes(finding))}
      />
      <FindingCharts
        title="Behind the verdict"
        view={view}
        charts={loadTriageCharts(view, triage, question)}
      />
      <Notes view={asker} notes={notes} />
      <div className="grid grid-cols-1 gap-x-3 gap-y-5 lg:grid-cols-2">
        <PassedChecks passed={triage.passed} />
        {!cannotTell && blindSpots}
      </div>
      {!isTeams && earlier.length > 0 && (
        <Section title="In the day before this range">
          <IncidentTable id="earlier" view={view} incidents={earlier} pageSize={5} />
        </Section>
      )}
      <FindingList
        view={view}
        title="Advisories"
        hint="Worth fixing by day. They are no part of the verdict."
        findings={advisories}
      />
    </>
  );
}, PARAMETERS);
