import { z } from 'zod';
import { DEFAULT_LIMITS, type Limits } from '@/lib/model/cluster-settings';
import { formatBytes, formatDuration } from '@/lib/model/units';
import { countForm, durationForm, sizeForm } from '../forms/quantities';

export const limitsSection = z
  .strictObject({
    scrapeSize: sizeForm
      .prefault(formatBytes(DEFAULT_LIMITS.scrapeBytes))
      .describe('One scrape, after decompression.'),
    lineLength: sizeForm
      .prefault(formatBytes(DEFAULT_LIMITS.lineBytes))
      .describe('One line of a scrape.'),
    seriesPerBroker: countForm(1)
      .prefault(DEFAULT_LIMITS.seriesPerBroker)
      .describe('Series of any kind in one scrape.'),
    clientSeriesPerBroker: countForm(1)
      .prefault(DEFAULT_LIMITS.clientSeriesPerBroker)
      .describe('Past this many, quiet clients are grouped. Throttled ones are always kept.'),
    requestTimeout: durationForm('100ms', '10m')
      .prefault(formatDuration(DEFAULT_LIMITS.requestTimeoutMs))
      .describe('One request to an exporter or to Kafka.'),
  })
  .transform(({ scrapeSize, lineLength, requestTimeout, ...counts }): Limits => ({
    ...counts,
    scrapeBytes: scrapeSize,
    lineBytes: lineLength,
    requestTimeoutMs: requestTimeout,
  }));
