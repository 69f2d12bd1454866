import type { FakeExporter } from '@/e2e/process/support/fake-exporter';
import type { TestBed } from '@/e2e/process/support/test-bed';

export const PUBLIC_URL = 'https://brakelight.example.com';

/** The flags for cluster `prod`, polled each second, whose incidents close two seconds after they end. */
export function alertingFlags(bed: TestBed, exporter: FakeExporter, alerts: object[]): string[] {
  const cluster = {
    name: 'prod',
    metrics: `1=${exporter.url}`,
    interval: '1s',
    thresholds: { incidentQuietSeconds: 2 },
  };
  const config = { publicUrl: PUBLIC_URL, auth: 'none', clusters: [cluster], alerts };
  return ['--config', bed.write('alerting.yml', JSON.stringify(config))];
}
