import type { Reassignment } from '@/lib/model/admin-snapshot';
import { addressText, type Address } from './connection/address';
import type { Link } from './connection/link';
import { KafkaFailure } from './failure';
import type { MetadataAnswer } from './metadata-reader';
import { listPartitionReassignments } from './requests/list-partition-reassignments';

/** Has a connection of its own, since without a controller this request hangs and blocks it. */
export function createReassignmentReader(open: (address: Address) => Link) {
  let link: Link | null = null;
  let needsController = false;

  function linkTo(address: Address): Link {
    if (link && addressText(link.address) === addressText(address)) return link;
    link?.close();
    return (link = open(address));
  }

  async function read(answer: MetadataAnswer): Promise<Reassignment[]> {
    const controller = answer.metadata.brokers.find(({ id }) => id === answer.controllerId);
    const address = (needsController && controller) || answer.link.address;
    const reply = await listPartitionReassignments(linkTo(address));
    if (reply !== 'not-controller') return reply;
    if (needsController) {
      throw new KafkaFailure('other', 'Reassignments cannot be read while the controller changes.');
    }
    needsController = true;
    return read(answer);
  }

  return { read, close: () => link?.close() };
}
