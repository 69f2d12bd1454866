import { brokerDown } from './broker-down';
import { clientThrottled } from './client-throttled';
import { gcPressure } from './gc-pressure';
import { handlerSaturated } from './handler-saturated';
import { hiddenTopics } from './hidden-topics';
import { createIsrFlapping } from './isr-flapping';
import { latencyUnexplained } from './latency-unexplained';
import { linkSaturated } from './link-saturated';
import { networkThreadsSaturated } from './network-threads-saturated';
import { createNoDefaultQuota } from './no-default-quota';
import { partitionOffline } from './partition-offline';
import { createPartitionSkew } from './partition-skew';
import { partitionsAdded } from './partitions-added';
import { requestErrors } from './request-errors';
import { createRiskyConfig } from './risky-config';
import type { Rule } from './rule';
import { slowReplication } from './slow-replication';
import { slowStorage } from './slow-storage';
import { smallBatches } from './small-batches';
import { underMinIsr } from './under-min-isr';
import { underReplicated } from './under-replicated';

/** One set for each cluster, since a few rules remember earlier polls. */
export const createRules = (): Rule[] => [
  clientThrottled,
  handlerSaturated,
  networkThreadsSaturated,
  linkSaturated,
  slowStorage,
  gcPressure,
  slowReplication,
  createIsrFlapping(),
  underReplicated,
  underMinIsr,
  partitionOffline,
  hiddenTopics,
  brokerDown,
  requestErrors,
  latencyUnexplained,
  createRiskyConfig(),
  createNoDefaultQuota(),
  createPartitionSkew(),
  partitionsAdded,
  smallBatches,
];
