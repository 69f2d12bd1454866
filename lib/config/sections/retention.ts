import { z } from 'zod';
import { DEFAULT_RETENTION, type Retention } from '@/lib/model/cluster-settings';
import { formatDuration } from '@/lib/model/units';
import { checked, Refusal } from '../forms/form';
import { durationForm } from '../forms/quantities';

const tier = (defaultMs: number, description: string) =>
  durationForm('1h', '10y').prefault(formatDuration(defaultMs)).describe(description);

export const retentionSection = z
  .strictObject({
    polls: tier(DEFAULT_RETENTION.pollsMs, 'Every poll.'),
    fiveMinute: tier(DEFAULT_RETENTION.fiveMinuteMs, 'Five-minute rollups.'),
    hourly: tier(DEFAULT_RETENTION.hourlyMs, 'Hourly rollups.'),
  })
  .transform(
    checked(({ polls, fiveMinute, hourly }): Retention => {
      if (polls <= fiveMinute && fiveMinute <= hourly) {
        return { pollsMs: polls, fiveMinuteMs: fiveMinute, hourlyMs: hourly };
      }
      const kept = [polls, fiveMinute, hourly].map(formatDuration).join(', ');
      throw new Refusal(
        `polls, fiveMinute and hourly must each be at least the one before; they are ${kept}.`,
      );
    }),
  );
