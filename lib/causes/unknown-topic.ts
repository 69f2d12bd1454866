import { sumBy } from 'es-toolkit';
import { z } from 'zod';
import { named } from '@/lib/text/named';
import { quantity, say, verb } from '@/lib/text/words';
import { ADVISORY, defineCause, type Judge } from './cause';
import { judgeable, whyMissing } from './shared/each-broker';
import { brokerSetting, figureLine, setting, sourceOf, withValue } from './shared/evidence';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'unknown-topic': never;
  }
}

const AUTO_CREATE = 'auto.create.topics.enable';

const schema = z.object({ brokers: z.array(z.number()), perSec: z.number(), autoCreate: setting });

/** A client may ask any broker, so there is one finding for the cluster. */
const judge: Judge<z.infer<typeof schema>> = (poll) => {
  const { brokers, blindSpots, checked } = judgeable(
    {
      of: 'requests for unknown topics',
      whyBlind: (broker) =>
        broker.now.signals.unknownTopicsPerSec === null ? whyMissing(broker, 'error counts') : null,
    },
    poll,
  );
  const asked = brokers.filter(({ now }) => now.signals.unknownTopicsPerSec);
  const [first] = asked;
  if (!first) return { conditions: [], checked, blindSpots };
  const facts = {
    brokers: asked.map(({ id }) => id),
    perSec: sumBy(asked, ({ now }) => now.signals.unknownTopicsPerSec ?? 0),
    autoCreate: brokerSetting(poll, first.id, AUTO_CREATE),
  };
  const reach = { brokers: facts.brokers, topics: null };
  return { conditions: [{ severity: 'info', subject: {}, reach, facts }], checked, blindSpots };
};

export const unknownTopic = defineCause({
  ...ADVISORY,
  kind: 'unknown-topic',
  title: 'Unknown topic',
  // A topic that has just been created or deleted is unknown for a moment.
  confirmed: 'once-sustained',
  thresholds: {},
  charts: { signals: ['unknownTopicsPerSec'], isr: false },
  facts: { version: 1, schema },
  judge: () => judge,
  settings: ({ autoCreate }) => autoCreate,
  words: ({ brokers, perSec, autoCreate }) => ({
    summary: say`At least one client ${verb('keeps', 'kept')} asking ${named.brokers(brokers)} for a topic that ${verb('does', 'did')} not exist.`,
    evidence: figureLine('Metadata: UNKNOWN_TOPIC_OR_PARTITION', perSec, 'perSec', {
      source: sourceOf('requestErrors'),
    }),
    advice: [
      {
        text: 'To its producer this looks like a slow cluster: the Java client blocks in send for max.block.ms, a minute by default, and then fails with “not present in metadata”. Its consumer just gets nothing.',
      },
      {
        text: `The metrics name neither the client nor the topic; the client’s log does. Correct the name, or create the topic. Kafka does that by itself only under ${withValue(AUTO_CREATE, autoCreate)}.`,
      },
    ],
  }),
  action: 'Find the topic in the clients’ logs, then correct its name or create it.',
  brief: ({ perSec }) => ({
    figure: say`Asked for ${quantity(perSec, 'number')} times a second`,
  }),
});
