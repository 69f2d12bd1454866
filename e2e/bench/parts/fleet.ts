import { neededFamilies } from '../fleet/families';
import { INTERVAL_MS, REFERENCE_BROKERS as brokers } from '../fleet/shape';
import { fastClock, pollsStored } from '../support/bed';
import { costPerPoll, POLLS_PER_FOLD } from '../support/cost';
import { startPrometheus, type Prometheus } from '../support/prometheus';
import { atMost, figureOf, noted, type Part } from '../support/rows';
import { cpuMs, peakResidentMb, proportionalMb, residentMb } from '../support/usage';

const WARM_UP_POLLS = 20;
const SCRAPES = 'sum(sum_over_time(up[3h]))';

async function watch({ pid, ask }: Prometheus) {
  const before = { scrapes: await ask(SCRAPES), cpuMs: cpuMs(pid) };
  return async () => ({
    mb: residentMb(pid),
    ms: (cpuMs(pid) - before.cpuMs) / ((await ask(SCRAPES)) - before.scrapes),
    series: await ask('sum(max_over_time(scrape_samples_post_metric_relabeling[3h]))'),
  });
}

/** The collector and PostgreSQL beside Prometheus, all reading the same fleet at once. */
export const fleet: Part = async (bed, { speed = 4 }) => {
  const postgres = await bed.postgres();
  const served = await bed.fleet({ brokers }, fastClock(speed));
  const names = neededFamilies({ brokers }).map(({ name }) => name);
  const scrape_interval = `${Math.round(INTERVAL_MS / speed)}ms`;
  const jobs = {
    // It would need more than the two cores at a quicker pace.
    everything: { scrape_interval: `${INTERVAL_MS}ms` },
    trimmed: {
      scrape_interval,
      metric_relabel_configs: [
        { source_labels: ['__name__'], regex: names.join('|'), action: 'keep' },
      ],
    },
  };
  const everything = await startPrometheus(bed, served, brokers, jobs.everything);
  const trimmed = await startPrometheus(bed, served, brokers, jobs.trimmed);
  const collector = await bed.brakelight('collect', postgres.location, served);

  await pollsStored(postgres, WARM_UP_POLLS);
  const [readEverything, readTrimmed] = [await watch(everything), await watch(trimmed)];
  const cost = await costPerPoll(collector.pid, postgres, 2 * POLLS_PER_FOLD);
  const [collectorMb, postgresMb] = [peakResidentMb(collector.pid), proportionalMb(postgres.pid)];
  const [full, lean] = [await readEverything(), await readTrimmed()];

  const described = (name: string, { series, ms, mb }: typeof full) => ({
    what: `Prometheus, ${name} (${figureOf(series, 'series')}): CPU per scrape, memory`,
    figure: `${figureOf(ms, 'ms')}, ${figureOf(mb, 'MB')}`,
  });
  return [
    described('everything', full),
    described('trimmed', lean),
    noted('Collector, admin side included: CPU per scrape', cost.collectorMs / brokers, 'ms'),
    noted('PostgreSQL: CPU per scrape', cost.postgresMs / brokers, 'ms'),
    atMost('Both, against trimmed Prometheus: CPU', cost.totalMs / brokers / lean.ms, 0.5, '×'),
    atMost('Both, against trimmed Prometheus: memory', collectorMb + postgresMb, lean.mb, 'MB'),
    atMost('Collector: peak memory', collectorMb, 250, 'MB'),
  ];
};
