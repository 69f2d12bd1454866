import { compact, omit } from 'es-toolkit';
import type { Advice } from '@/lib/model/finding';
import {
  entityKey,
  type ClientSeries,
  type Quota,
  type QuotaChange,
  type QuotaTool,
} from '@/lib/model/quota';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { joined, list, say, time } from '@/lib/text/words';
import { remarkOnLimit } from '../capacity/fit/fit-text';
import { groupBy } from '../group-by';
import {
  BY_HAND,
  quotaCommand,
  withCommands,
  withoutCommand,
  type Commands,
  type QuotaSetup,
} from './commands';
import { formatLimit, quotaTypeOf } from './limit-text';
import { findQuota, isSameEntity, reachOfRule, type Reached } from './reach';

/** A command, with all that must be read before it. */
export interface QuotaEditPlan {
  /** The entity's own limit now. */
  before: number | null;
  /** Known clients whose limit would change. */
  changes: (ClientSeries & Reached)[];
  overrides: { quota: Quota; entirely: boolean }[];
  shadowedBy: Quota | null;
  /** The three above in sentences, or that the limit is in force already; then what to know of the tool. */
  effect: Words[];
  /** Set where the cluster cannot carry the limit, or nothing shows that it can. */
  tooMuch: Words | null;
  /**
   * Null for a name that kafka-configs.sh cannot be given safely. There is no undo for a rule that
   * has had this limit ever since it was first read.
   */
  commands: Pick<Commands, 'command' | 'undo'> | null;
  /** What the commands are written for. */
  tool: QuotaTool;
}

interface Known {
  quotas: Quota[];
  seen: ClientSeries[];
  bootstrap: string | null;
  setup?: QuotaSetup;
  /** Oldest first, up to the present. */
  history?: QuotaChange[];
}

type Limit = Pick<Quota, 'key' | 'value'>;

const remarkOnThreads = ({ key, value }: Limit, { threads }: QuotaSetup = BY_HAND) =>
  quotaTypeOf(key) === 'request' && threads && value > 100 * threads
    ? `The cluster cannot carry that much: no broker has more than ${threads} handler and network threads, which is ${100 * threads}%.`
    : null;

/** Why the cluster may not carry the limit. */
export const doubtAbout = (limit: Limit, setup: QuotaSetup | undefined, used: number) =>
  remarkOnThreads(limit, setup) ?? remarkOnLimit(setup?.room, limit, used);

/** `used` is the most that the rule's clients take of one broker today. */
export function planQuotaEdit(rule: Quota, known: Known, used = 0): QuotaEditPlan {
  const { quotas, seen, bootstrap, setup } = known;
  const { entity, key, value } = rule;
  const before = findQuota(quotas, key, entity)?.value ?? null;
  const reach = reachOfRule(quotas, rule);
  const changes = seen.flatMap(({ quotaType, user, clientId }) => {
    const reached = quotaType === quotaTypeOf(key) && reach.ofSeries({ user, clientId });
    return reached ? [{ quotaType, user, clientId, ...reached }] : [];
  });
  const plan = {
    before,
    changes,
    overrides: reach.overrides(),
    shadowedBy: reach.shadowedBy,
    tooMuch: reach.shadowedBy ? null : doubtAbout(rule, setup, used),
  };
  const { effect, commands } =
    before === value
      ? alreadyInForce(rule, known)
      : {
          effect: describeEffect(rule, plan),
          commands: quotaCommand({ bootstrap, setup, entity, key, before, after: value }),
        };
  return {
    ...plan,
    effect: [
      ...effect,
      ...(commands?.notes ?? withoutCommand({ entity, after: { [key]: value }, setup })),
    ],
    commands: commands && omit(commands, ['tool', 'notes']),
    tool: commands?.tool ?? 'shell',
  };
}

/** The plan as a point of advice, with its effect before its command. */
export const adviceOf = (text: Words, { effect, tooMuch, commands, tool }: QuotaEditPlan): Advice =>
  withCommands(
    joined(compact([text, tooMuch, ...(commands ? [] : effect)]), ' '),
    commands && { ...commands, tool, notes: effect },
  );

/** Once the command has run, only the history knows what its undo must restore. */
function alreadyInForce(
  { entity, key, value }: Quota,
  { history = [], bootstrap, setup }: Known,
): { effect: Words[]; commands: Commands | null } {
  const last = history.findLast((edit) => edit.key === key && isSameEntity(edit.entity, entity));
  const edit = last?.after === value && !last.initial ? last : null;
  const commands = quotaCommand({
    bootstrap,
    setup,
    entity,
    key,
    before: edit?.before ?? null,
    after: value,
  });
  const state = say`The rule for ${named.entity(entity)} is already ${formatLimit(key, value)}, so the command changes nothing.`;
  if (!edit) {
    return {
      effect: [state, 'No earlier limit is on record, so there is no undo.'],
      commands: commands && omit(commands, ['undo']),
    };
  }
  const undoing =
    edit.before === null
      ? 'removes the rule, as there was none before'
      : `sets it back to ${formatLimit(key, edit.before)}`;
  return {
    effect: [state, say`That was first seen at ${time(edit.at)}; the undo ${undoing}.`],
    commands,
  };
}

export interface UndoableChange extends QuotaChange {
  /** Sets the rule to `before`. Null for a name that kafka-configs.sh cannot be given safely. */
  undo: string | null;
  /** Set where running it does more than take back this one edit. */
  undoWarning: string | null;
  /** What to know of the tool that `undo` is written for. */
  undoNotes: string[];
}

function undoWarning({ key, after, initial }: QuotaChange, present: number | null): string | null {
  if (initial) return 'What came before this is not on record. The command removes the rule.';
  if (present === after) return null;
  return `The rule has ${present === null ? 'been removed' : `changed to ${formatLimit(key, present)}`} since. The command goes back past that, to how it was before this edit.`;
}

/** Each edit of a history, oldest first, with the command that takes it back. */
export function withUndo(
  history: QuotaChange[],
  bootstrap: string | null,
  setup = BY_HAND,
): UndoableChange[] {
  const ruleOf = ({ key, entity }: QuotaChange) => key + entityKey(entity);
  const present = new Map(history.map((edit) => [ruleOf(edit), edit.after]));
  const quotasOf = groupBy(setup.quotas, ({ entity }) => entityKey(entity));
  return history.map((edit) => {
    const own = { ...setup, quotas: quotasOf.get(entityKey(edit.entity)) ?? [] };
    const commands = quotaCommand({
      ...edit,
      before: edit.after,
      after: edit.before,
      bootstrap,
      setup: own,
    });
    return {
      ...edit,
      undo: commands?.command ?? null,
      undoWarning: undoWarning(edit, present.get(ruleOf(edit)) ?? null),
      undoNotes:
        commands?.notes ??
        withoutCommand({ entity: edit.entity, after: { [edit.key]: edit.before }, setup: own }),
    };
  });
}

/** Everyone that a rule for this entity can govern, seen or not. */
function describeAudience({ entity: { user, clientId, ip } }: Quota): Words {
  if (ip !== undefined)
    return ip === null ? 'every address that has no rule of its own' : `the address ${ip}`;
  if (user && clientId) return say`${named.client({ user, clientId })}, and of no one else`;
  if (clientId)
    return say`${named.client({ clientId: clientId })}, wherever no stronger rule covers it`;
  return say`every client ${user ? say`of ${named.user(user)} ` : ''}that no stronger rule covers`;
}

function describeEffect(
  rule: Quota,
  { changes, overrides, shadowedBy }: Pick<QuotaEditPlan, 'changes' | 'overrides' | 'shadowedBy'>,
): Words[] {
  if (shadowedBy) {
    return [
      say`This would change no one’s limit: the stronger rule for ${named.entity(shadowedBy.entity)} takes all of its clients.`,
    ];
  }
  const limitOf = (quota: Quota | null) =>
    quota ? formatLimit(rule.key, quota.value) : 'no limit';
  const clients = (uncertain: boolean) =>
    list(
      changes
        .filter((change) => change.uncertain === uncertain)
        .map((change) => say`${named.client(change)} (now ${limitOf(change.before)})`),
    );
  const rules = (entirely: boolean) =>
    list(
      overrides
        .filter((override) => override.entirely === entirely)
        .map(({ quota }) => say`${named.entity(quota.entity)} (${limitOf(quota)})`),
    );
  const sentence = (items: Words, before: string, after = '') =>
    items ? [say`${before} ${items}${after}.`] : [];
  return [
    say`This changes the limit of ${describeAudience(rule)}.`,
    ...sentence(clients(false), 'Of the clients seen, that is'),
    ...sentence(
      clients(true),
      'It may reach',
      ': Kafka does not report enough of their identity to tell',
    ),
    ...sentence(rules(true), 'These rules would no longer apply to anyone:'),
    ...sentence(rules(false), 'For its clients it overrides'),
  ];
}
