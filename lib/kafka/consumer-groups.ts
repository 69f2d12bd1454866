import type { ConsumerGroup } from '@/lib/model/admin-snapshot';
import { GROUP_ID_NOT_FOUND, isDenied, refusal } from './protocol/error-codes';
import { supports, type Sender } from './protocol/request';
import { consumerGroupDescribe } from './requests/consumer-group-describe';
import { describeGroups, type DescribedGroup } from './requests/describe-groups';
import { listGroups } from './requests/list-groups';
import { fetchCommittedOffsets } from './requests/offset-fetch';

const isDead = ({ state }: DescribedGroup) => state === 'Dead';

async function describeEitherProtocol(coordinator: Sender, groupIds: string[]) {
  const described = await describeGroups(coordinator, groupIds);
  const maybeNewer = supports(await coordinator.versions(), 'ConsumerGroupDescribe', 0)
    ? described.filter(isDead).map(({ groupId }) => groupId)
    : [];
  return [...described, ...(await consumerGroupDescribe(coordinator, maybeNewer))].filter(
    (group) => !isDead(group) && group.errorCode !== GROUP_ID_NOT_FOUND,
  );
}

/** The groups that one broker coordinates, with their members and committed offsets. */
export async function readConsumerGroups(
  coordinator: Sender,
): Promise<{ groups: ConsumerGroup[]; withheld: number }> {
  const described = await describeEitherProtocol(coordinator, await listGroups(coordinator));
  const readableIds = described.filter(({ errorCode }) => !errorCode).map(({ groupId }) => groupId);
  const offsets = await fetchCommittedOffsets(coordinator, readableIds);
  const committedBy = new Map(
    offsets.filter(({ errorCode }) => !errorCode).map((group) => [group.groupId, group.committed]),
  );
  const groups = described.flatMap(({ groupId, protocol, state, members }) => {
    const committed = committedBy.get(groupId);
    return committed ? [{ groupId, protocol, state, members, committed }] : [];
  });
  const errorCodes = [...described, ...offsets].map(({ errorCode }) => errorCode).filter(Boolean);
  if (groups.length === 0 && errorCodes[0]) {
    throw refusal(errorCodes[0], 'consumer groups', 'Describe on groups and their topics');
  }
  return { groups, withheld: errorCodes.filter(isDenied).length };
}
