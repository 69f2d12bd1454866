import type { Advice } from '@/lib/model/finding';
import type { KnownBroker } from '@/lib/model/observation';
import type { Quota, QuotaEntity, QuotaTool } from '@/lib/model/quota';
import type { Words } from '@/lib/model/words';
import { joined } from '@/lib/text/words';
import type { Room } from '../capacity/fit/room';
import { canBePasted, kafkaConfigs, type Limits } from './as-code/shell';
import {
  describeRounding,
  kubectlPatch,
  strimziQuotas,
  whyNoKafkaUser,
  type StrimziSign,
} from './as-code/strimzi';
import { quotaResource, whyNoResource } from './as-code/terraform';
import { isSameEntity } from './reach';

export const countLive = (brokers: KnownBroker[]): number =>
  brokers.filter(({ awaySince }) => awaySince === null).length;

export function firstLiveBroker(brokers: KnownBroker[]): string | null {
  const broker = brokers.find(
    ({ awaySince, lacksListener }) => awaySince === null && !lacksListener,
  );
  if (!broker) return null;
  return `${broker.host.includes(':') ? `[${broker.host}]` : broker.host}:${broker.port}`;
}

/** How a cluster's quotas are managed now, which is what a command acts on. */
export interface QuotaSetup {
  /** Null where the config names none. */
  tool: QuotaTool | null;
  strimzi: StrimziSign | null;
  quotas: Quota[];
  /** To remark on a limit that the cluster cannot carry. */
  room?: Room;
  /** The most handler and network threads that a broker has. */
  threads?: number | null;
}

export const BY_HAND: QuotaSetup = { tool: null, strimzi: null, quotas: [] };

export interface Commands<Note = string> {
  /** What `command` and `undo` are written for. It is `shell` where the cluster's tool has no form for the quota. */
  tool: QuotaTool;
  command: string;
  undo?: string;
  /** To be read before the command. */
  notes: Note[];
}

interface EntityEdit {
  bootstrap: string | null;
  setup?: QuotaSetup;
  entity: QuotaEntity;
  before: Limits;
  after: Limits;
}

export function whyNotInTool(tool: QuotaTool | null, entity: QuotaEntity): string | null {
  if (tool === 'terraform') return whyNoResource(entity);
  return tool === 'strimzi' ? whyNoKafkaUser(entity) : null;
}

export function strimziWarning({ tool, strimzi }: QuotaSetup, entity: QuotaEntity): string[] {
  if (tool !== null || !strimzi) return [];
  const consequence =
    whyNoKafkaUser(entity) ??
    (entity.user === null
      ? 'Its Cluster Operator reverts this command. Set quotaTool: strimzi to get a patch of the Kafka resource instead.'
      : 'Its User Operator, if it runs, reverts this command within two minutes. Set quotaTool: strimzi to get a KafkaUser patch instead.');
  return [`By ${strimzi.sign}, Strimzi seems to run this cluster. ${consequence}`];
}

function asResource({ entity, before, after }: EntityEdit, { quotas }: QuotaSetup): Commands {
  const own = quotas.filter((quota) => isSameEntity(quota.entity, entity));
  const others = Object.fromEntries(own.map(({ key, value }) => [key, value]));
  const keepsOthers = own.some(({ key }) => !(key in after));
  return {
    tool: 'terraform',
    command: quotaResource(entity, { ...others, ...after }),
    undo: quotaResource(entity, { ...others, ...before }),
    notes: [
      `If your Terraform files have a kafka_quota for this entity, edit that one.${keepsOthers ? ' Keep its other limits, as here: Terraform removes those that the resource leaves out.' : ''}`,
      ...(Object.values(after).includes(null)
        ? [
            'Terraform removes only a limit that it manages. If this one was set by hand, first apply a resource that has it.',
          ]
        : []),
      ...undecodedBytes(entity, 'terraform'),
    ],
  };
}

function asPatch({ entity, before, after }: EntityEdit, { strimzi }: QuotaSetup): Commands {
  const where = entity.user
    ? 'Make the same change where the KafkaUser is kept, such as in Git. A user that has none needs one first.'
    : `Strimzi keeps the default user’s quota in the Kafka resource${strimzi?.cluster ? '' : ', whose name goes in place of CLUSTER'}. Make the same change where that is kept, such as in Git.`;
  return {
    tool: 'strimzi',
    command: kubectlPatch(entity, after, strimzi),
    undo: kubectlPatch(entity, before, strimzi),
    notes: [...describeRounding(entity, after), ...describeRounding(entity, before), where],
  };
}

function asUserInstead(
  { entity, after }: Pick<EntityEdit, 'entity' | 'after'>,
  { tool }: QuotaSetup,
): string[] {
  const isClientId = tool === 'strimzi' && entity.clientId && entity.user === undefined;
  if (!isClientId || Object.values(after).includes(null)) return [];
  const fields = Object.entries(strimziQuotas(entity, after)).map(
    ([field, to]) => `${field}: ${to}`,
  );
  return [
    `To keep it as code instead, set ${fields.join(', ')} in spec.quotas of the KafkaUser that the client signs in as; all clients of that user then share it.`,
  ];
}

/** Kafka decodes a name before it looks for a quota, so one that is set for the decoded name does apply. */
function undecodedBytes({ user, clientId }: QuotaEntity, tool: QuotaTool): string[] {
  if (![user, clientId].some((name) => name?.includes('\ufffd'))) return [];
  return [
    'Kafka reads any bytes that are not UTF-8 as “\ufffd”, so this rule covers every name that differs only in those. Keep that character as it is.',
    ...(tool === 'shell'
      ? ['Run the command in a UTF-8 locale, such as with LC_ALL=C.UTF-8.']
      : []),
  ];
}

/** For an edit that `entityCommand` has no command for: why not, and what does work. */
export function withoutCommand(edit: Pick<EntityEdit, 'entity' | 'after' | 'setup'>): string[] {
  const { user, clientId } = edit.entity;
  const why = [user, clientId].includes('')
    ? 'kafka-configs.sh reads an empty name as the default'
    : 'the name holds a character that cannot be pasted into a terminal';
  return [
    `No command is given, as ${why}. Kafka’s Admin API, alterClientQuotas, takes the name as it is.`,
    ...(canBePasted(clientId)
      ? []
      : ['Or give the client a plain client.id, and set the limit for that.']),
    ...asUserInstead(edit, edit.setup ?? BY_HAND),
  ];
}

/** Sets several limits of one entity. Null where its name cannot be passed safely. */
export function entityCommand(edit: EntityEdit): Commands | null {
  const { bootstrap, entity, setup = BY_HAND } = edit;
  const whyNot = whyNotInTool(setup.tool, entity);
  if (!whyNot && setup.tool === 'terraform') return asResource(edit, setup);
  if (!whyNot && setup.tool === 'strimzi') return asPatch(edit, setup);
  const command = kafkaConfigs(bootstrap, entity, edit.after);
  const undo = kafkaConfigs(bootstrap, entity, edit.before);
  if (!command || !undo) return null;
  const notes = whyNot
    ? [`${whyNot} So this one is set by command.`, ...asUserInstead(edit, setup)]
    : strimziWarning(setup, entity);
  return { tool: 'shell', command, undo, notes: [...notes, ...undecodedBytes(entity, 'shell')] };
}

/** Edits of one entity, a step each. Terraform needs one step, as separate resources would remove each other's limits. */
export const inSteps = <Edit>(edits: Edit[], setup?: QuotaSetup): Edit[][] =>
  setup?.tool === 'terraform' && edits.length > 0 ? [edits] : edits.map((edit) => [edit]);

interface QuotaEdit extends Omit<EntityEdit, 'before' | 'after'> {
  key: string;
  /** Null where the entity has no such quota. */
  before: number | null;
  after: number | null;
}

export const quotaCommand = ({ key, before, after, ...edit }: QuotaEdit): Commands | null =>
  entityCommand({ ...edit, before: { [key]: before }, after: { [key]: after } });

export function withCommands(text: Words, commands: Commands<Words> | null): Advice {
  if (!commands) return { text };
  const { tool, command, undo, notes } = commands;
  return {
    text: joined([text, ...notes], ' '),
    command,
    ...(undo && { undo }),
    ...(tool === 'terraform' && { language: 'hcl' }),
  };
}
