import type { Advice } from '@/lib/model/finding';
import type { ClientSeries, Quota, QuotaType } from '@/lib/model/quota';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';
import type { QuotaSetup } from './commands';
import { describeSharing } from './entity-text';
import { describeLimit } from './limit-text';
import { entityOfTags } from './precedence';
import { adviceOf, planQuotaEdit } from './quota-edit';
import { limitToTry, type Throttling } from './recommend-limit';

const RETRY_SPIRAL =
  'A throttled producer sees no error at first: records wait in its buffer, and latency grows. Once the wait passes a time-out, records fail or are sent again, and whatever is sent again counts against the same quota, so the throttling gets harder.';
const PRODUCER_SETTINGS =
  'Keep delivery.timeout.ms and request.timeout.ms above the worst wait, and do not resend at once when one runs out; send() blocks for max.block.ms when buffer.memory is full. Keep enable.idempotence=true: retries without it can reorder and duplicate records.';

const WHILE_REFUSED =
  'The consumer sees empty replies and no error. No setting of its own helps: a broker always sends a whole batch, whatever fetch.max.bytes says. Smaller batches from the producer prevent the next case, but this one stays in the log. After a raise, the consumer still sits out its present delay.';

/** What throttling does to a client, and which of its settings matter. */
export const CLIENT_SIDE_ADVICE: Record<QuotaType, string[]> = {
  produce: [RETRY_SPIRAL, PRODUCER_SETTINGS],
  fetch: [
    'A throttled consumer gets empty replies and no error, so it falls behind while its rate stays at or under the limit. Keep request.timeout.ms above the longest delay, or time-outs and rebalances make it read even more. A smaller fetch.max.bytes gives shorter delays.',
  ],
  request: [
    'This quota counts broker thread time, so send fewer, larger requests: raise linger.ms and batch.size in a producer, or fetch.min.bytes in a consumer.',
    RETRY_SPIRAL,
    PRODUCER_SETTINGS,
  ],
  mutation: [
    'Past this quota, creating or deleting topics and partitions is refused with THROTTLING_QUOTA_EXCEEDED, and an admin client retries until default.api.timeout.ms. Spread the changes out.',
  ],
};

interface Throttled extends ClientSeries {
  /** The rule that held it, and how; null where no quota that could be read matches. */
  held: { quota: Quota; throttling: Throttling } | null;
  /** The rules that could govern the same clients now, which is what a command acts on. */
  presentRules: Quota[];
  bootstrap: string | null;
  setup?: QuotaSetup;
  /** The warning about a quota plugin, if the brokers run one. */
  plugin: string | null;
}

export function throttleAdvice(series: Throttled): Advice[] {
  const { held, plugin, presentRules, bootstrap, setup } = series;
  const clientSide = CLIENT_SIDE_ADVICE[series.quotaType].map((text) => ({ text }));
  if (plugin) return [{ text: plugin }, ...clientSide];
  if (!held) return clientSide;
  const { quota, throttling } = held;
  const { value, reason } = limitToTry(throttling);
  // It names just the throttled allowance, so that it never loosens a default for everyone.
  const rule = { entity: entityOfTags(series), key: quota.key, value };
  const limit = describeLimit(quota.key, quota.value, throttling.liveBrokers);
  return [
    adviceOf(
      reason,
      planQuotaEdit(rule, { quotas: presentRules, seen: [], bootstrap, setup }, quota.value),
    ),
    {
      text: say`The rule for ${named.entity(quota.entity)} allows ${limit}. ${describeSharing(quota.entity)}`,
    },
    ...(throttling.batch ? [{ text: WHILE_REFUSED }] : clientSide),
  ];
}
