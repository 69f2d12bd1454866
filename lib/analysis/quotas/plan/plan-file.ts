import { compact, sum } from 'es-toolkit';
import { entityKey, type QuotaEntity, type QuotaTool } from '@/lib/model/quota';
import type { Team } from '@/lib/model/teams';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { partText } from '@/lib/text/plain-text';
import { capital, partsOf, say } from '@/lib/text/words';
import { groupBy } from '../../group-by';
import { kafkaConfigs, plainNumber, type Limits } from '../as-code/shell';
import { kafkaUserName, strimziQuotas } from '../as-code/strimzi';
import { quotaResource } from '../as-code/terraform';
import { strimziWarning, whyNotInTool, type QuotaSetup } from '../commands';
import { formatLimit } from '../limit-text';
import type { PlannedLimit } from './quota-plan';

interface Target {
  tool: QuotaTool;
  bootstrap: string | null;
  /** With all the present quotas. */
  setup: QuotaSetup;
  teams: readonly Team[];
}

interface Block {
  /** It holds a YAML document, and not only comments. */
  isDocument: boolean;
  text: string;
}

/** No name can end a comment, or act in a shell that takes a pasted comment for a command. */
const tamed = (name: string) => name.slice(0, 100).replace(/[^\p{L}\p{N} ._@:=,/+-]/gu, '?');

const comment = (words: Words) =>
  `# ${partsOf(words)
    .map((part) => (typeof part === 'string' ? part : tamed(partText(part))))
    .join('')}`;

const commentedOut = (code: string) => code.replace(/^/gm, '# ');

function describeChange({ key, current, limit, change, wouldBeThrottled }: PlannedLimit): string {
  const show = (value: number | null) => (value === null ? 'no limit' : formatLimit(key, value));
  if (change === 'unknown') return `${key}: cannot be sized, and stays at ${show(current)}`;
  const step = current === limit ? `stays at ${show(limit)}` : `${show(current)} to ${show(limit)}`;
  return `${key}: ${step}${wouldBeThrottled ? ', which would have throttled it' : ''}`;
}

function kafkaUser(name: string, quotas: Limits, { strimzi }: QuotaSetup): string {
  return compact([
    'apiVersion: kafka.strimzi.io/v1',
    'kind: KafkaUser',
    'metadata:',
    // Quoted, as YAML reads names such as 123 or no as something else.
    `  name: "${name}"`,
    strimzi?.namespace && `  namespace: "${strimzi.namespace}"`,
    strimzi?.cluster && `  labels:\n    strimzi.io/cluster: "${strimzi.cluster}"`,
    'spec:',
    '  quotas:',
    ...Object.entries(quotas).map(
      ([field, to]) => to !== null && `    ${field}: ${plainNumber(to)}`,
    ),
  ]).join('\n');
}

const limitsOf = (planned: PlannedLimit[]): Limits =>
  Object.fromEntries(planned.flatMap(({ key, limit }) => (limit === null ? [] : [[key, limit]])));

function asCommand(entity: QuotaEntity, planned: PlannedLimit[], target: Target): string[] {
  const changed = limitsOf(planned.filter(({ change }) => change !== 'keep'));
  if (Object.keys(changed).length === 0) return [];
  const command = kafkaConfigs(target.bootstrap, entity, changed);
  // Some readers of YAML end a comment at a line or paragraph separator.
  const isSafe = command && !/[\p{C}\p{Zl}\p{Zp}]/u.test(command);
  if (!isSafe) return ['# No command is given, as the name holds a control character.'];
  return [target.tool === 'shell' ? command : commentedOut(command)];
}

const isForClientId = ({ entity }: PlannedLimit) => entity.user === undefined;

/** Kafka does not say who a client id signs in as. Only the config can, by giving its team one user. */
function onlyUserOf(name: string | null, { teams, setup }: Target): string | null {
  const [user, another] = teams.find((team) => team.name === name)?.users ?? [];
  if (user === undefined || another !== undefined) return null;
  const isShared = teams.some((team) => team.name !== name && team.users.includes(user));
  // Under a rule of its own, that user's clients would be counted by user, so these are not they.
  const hasRule = setup.quotas.some(({ entity }) => entity.user === user);
  return isShared || hasRule || !kafkaUserName(user) ? null : user;
}

/** A KafkaUser for each team whose client ids have a known user, with their limits added up. */
function teamUsers(limits: PlannedLimit[], target: Target): Block[] {
  return [...groupBy(limits.filter(isForClientId), ({ team }) => team)].flatMap(([team, own]) => {
    const user = onlyUserOf(team, target);
    const isPlanned = limits.some(({ entity }) => entity.user === user);
    const totals = [...groupBy(own, ({ key }) => key)].flatMap(([key, ofKey]) => {
      const values = ofKey.flatMap(({ limit }) => limit ?? []);
      return values.length === ofKey.length ? [[key, sum(values)] as const] : [];
    });
    if (team === null || user === null || isPlanned || totals.length === 0) return [];
    const quotas = strimziQuotas({ user }, Object.fromEntries(totals));
    const lines = [
      comment(say`The client ids of team ${tamed(team)} together, as its ${named.user(user)}`),
      '# Check that they sign in as that user, and that no others do: all of its clients share these limits.',
      kafkaUser(kafkaUserName(user) ?? '', quotas, target.setup),
    ];
    return { isDocument: true, text: lines.join('\n') };
  });
}

function entityCode(planned: [PlannedLimit, ...PlannedLimit[]], now: Limits, target: Target) {
  const { tool, setup } = target;
  const [{ entity, team }] = planned;
  if (Object.keys(limitsOf(planned)).length === 0) return [];
  const limits = { ...now, ...limitsOf(planned) };
  if (tool === 'shell')
    return [...strimziWarning(setup, entity).map(comment), ...asCommand(entity, planned, target)];
  const whyNot = whyNotInTool(tool, entity);
  if (!whyNot && tool === 'terraform') return [quotaResource(entity, limits)];
  const quotas = strimziQuotas(entity, limits);
  if (!whyNot) return [kafkaUser(kafkaUserName(entity.user ?? '') ?? '', quotas, setup)];
  const asUser =
    tool === 'strimzi' && entity.user === undefined && !onlyUserOf(team, target)
      ? [
          '# Or, if it signs in as a user that no other client has, give that user these quotas:',
          commentedOut(kafkaUser('USER', quotas, setup)),
        ]
      : [];
  return [comment(whyNot), ...asCommand(entity, planned, target), ...asUser];
}

const HOW_TO_APPLY: Record<QuotaTool, string[]> = {
  shell: ['On a secured cluster, add --command-config to each command.'],
  terraform: [
    'These resources are for the provider Mongey/kafka. Each holds all the limits of its user or client.',
    'Where you have a kafka_quota for one already, edit that. A quota that was set by hand needs no import.',
  ],
  strimzi: [
    'Copy each spec.quotas into the KafkaUser that you keep. To set them at once instead, use',
    'kubectl apply --server-side --field-manager=brakelight --force-conflicts -f FILE',
    'A plain kubectl apply would remove the authentication and ACLs of each user.',
    'Strimzi before 0.49 takes the apiVersion kafka.strimzi.io/v1beta2.',
  ],
};

/** The plan as a script, a Terraform file or YAML documents. `preface` is its opening comment. */
export function planFile(preface: Words[], limits: PlannedLimit[], target: Target): string {
  const { tool, setup } = target;
  const rulesOf = groupBy(setup.quotas, ({ entity }) => entityKey(entity));
  const ofEntities = [...groupBy(limits, ({ entity }) => entityKey(entity))].map(
    ([id, planned]) => {
      const [{ entity, team }] = planned;
      const now = Object.fromEntries((rulesOf.get(id) ?? []).map(({ key, value }) => [key, value]));
      const code = entityCode(planned, now, target);
      const isDocument = tool === 'strimzi' && code.some((line) => !line.startsWith('#'));
      const lines = [
        comment(
          say`${capital(named.client(entity))}${team === null ? '' : `, of team ${tamed(team)}`}`,
        ),
        ...planned.map((one) => comment(describeChange(one))),
        ...code,
      ];
      return { isDocument, text: lines.join('\n') };
    },
  );
  const blocks = [...ofEntities, ...(tool === 'strimzi' ? teamUsers(limits, target) : [])];
  // A separator only between documents, or a reader of YAML would find empty ones.
  const first = blocks.find(({ isDocument }) => isDocument);
  const texts = blocks.map((block) =>
    block.isDocument && block !== first ? `---\n${block.text}` : block.text,
  );
  const canBeApplied = tool === 'strimzi' ? first !== undefined : limits.length > 0;
  const opening = [...preface, ...(canBeApplied ? HOW_TO_APPLY[tool] : [])].map(comment);
  return `${[opening.join('\n'), ...texts].join('\n\n')}\n`;
}
