const meter = (name: string) => `kafka.server:type=BrokerTopicMetrics,name=${name},topic=*`;

export const TOPIC_SOURCES = {
  records: meter('MessagesInPerSec'),
  bytesIn: meter('BytesInPerSec'),
  bytesOut: meter('BytesOutPerSec'),
  batches: meter('TotalProduceRequestsPerSec'),
  requests: "Each broker's produce requests, shared out by TotalProduceRequestsPerSec",
  offsets: 'ListOffsets',
  lag: 'ListOffsets less OffsetFetch',
};
