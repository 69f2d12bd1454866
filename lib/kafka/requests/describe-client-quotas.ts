import type { Quota, QuotaEntity } from '@/lib/model/quota';
import { refusal } from '../protocol/error-codes';
import type { Sender } from '../protocol/request';

const ENTITY_PARTS: Partial<Record<string, keyof QuotaEntity>> = {
  user: 'user',
  'client-id': 'clientId',
  ip: 'ip',
};

export const describeClientQuotas = (broker: Sender): Promise<Quota[]> =>
  broker.send({
    api: 'DescribeClientQuotas',
    version: 0,
    write(writer) {
      writer.values([], writer.string); // no filter
      writer.boolean(false); // strict
    },
    read(reader) {
      reader.int32(); // throttle time
      const errorCode = reader.int16();
      if (errorCode) throw refusal(errorCode, 'quotas', 'DescribeConfigs on the cluster');
      reader.nullableString(); // error message
      return reader
        .structs(() => {
          const parts = reader.structs(
            () => [ENTITY_PARTS[reader.string()], reader.nullableString()] as const,
          );
          const values = reader.structs(() => ({ key: reader.string(), value: reader.float64() }));
          // A vendor's own kind of entity must not pass for a plain user or client quota.
          if (parts.some(([part]) => !part)) return [];
          const entity = Object.fromEntries(parts) as QuotaEntity;
          return values.map((value) => ({ entity, ...value }));
        })
        .flat();
    },
  });
