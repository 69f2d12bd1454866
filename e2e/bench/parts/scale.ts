import { fastClock, pollsStored } from '../support/bed';
import { costPerPoll, POLLS_PER_FOLD } from '../support/cost';
import { atMost, figureOf, type Part, type Row } from '../support/rows';
import { peakResidentMb } from '../support/usage';

/** The two larger ones warm up on as many scrapes, or compiling would count against the smaller. */
const SIZES = [
  { brokers: 3, speed: 90, warmUpPolls: 60 },
  { brokers: 30, speed: 25, warmUpPolls: 70 },
  { brokers: 300, speed: 3, warmUpPolls: 7 },
];

/** Clients and partitions grow with the brokers: 2,000 partitions at 3, and 200,000 at 300. */
export const scale: Part = async (bed, options) => {
  const rows: Row[] = [];
  let smaller: { brokers: number; ms: number; mb: number } | undefined;
  for (const { brokers, speed, warmUpPolls } of SIZES) {
    const postgres = await bed.postgres();
    const fleet = await bed.fleet({ brokers }, fastClock(options.speed ?? speed));
    const collector = await bed.brakelight('collect', postgres.location, fleet);
    await pollsStored(postgres, warmUpPolls);
    const { totalMs: ms } = await costPerPoll(collector.pid, postgres, POLLS_PER_FOLD);
    const mb = peakResidentMb(collector.pid);
    await bed.close();

    rows.push({
      what: `${brokers} brokers: CPU per scrape with PostgreSQL, collector's peak memory`,
      figure: `${figureOf(ms / brokers, 'ms')}, ${figureOf(mb, 'MB')}`,
    });
    if (smaller) {
      const [step, work] = [
        `${brokers} brokers against ${smaller.brokers}`,
        brokers / smaller.brokers,
      ];
      rows.push(
        atMost(`${step}: CPU`, ms / smaller.ms, work, '×'),
        atMost(`${step}: memory`, mb / smaller.mb, work, '×'),
      );
    }
    smaller = { brokers, ms, mb };
  }
  return rows;
};
