import { formatCount } from '@/lib/model/units';
import { cannotTell, type Rule } from './rule';

/** Kafka leaves out the topics that an ACL hides, without an error, so they would look healthy. */
export const hiddenTopics: Rule = ({ withheld, replication }) => {
  if (!replication || !withheld || withheld.topics === 0) {
    return { conditions: [], made: [], blindSpots: [] };
  }
  const hidden =
    withheld.topics === null ? 'may hide topics' : `hides ${formatCount(withheld.topics, 'topic')}`;
  const summary = `Cannot see every partition: an ACL ${hidden} from Brakelight. For those, only the brokers’ own counts of troubled partitions are checked. The Setup page has the ACL to add.`;
  return cannotTell('partition-offline', summary);
};
