import type { QuotaEntity } from './quota';

export interface ExporterRule {
  /** In JavaScript's syntax, and for the whole text. A rule without one takes every attribute. */
  pattern?: RegExp;
  /** Without one, the exporter's default format is used. */
  name?: string;
  labels: [name: string, value: string][];
  value?: string;
  valueFactor: number;
  attrNameSnakeCase: boolean;
  cache: boolean;
  isCounter: boolean;
}

export interface ObjectNameList {
  /** As the file spells it: each list has an old name and a new one. */
  key: string;
  patterns: string[];
}

/** The rule file that the user says the brokers' JMX exporters run. */
export interface ExporterRules {
  path: string;
  lowercaseOutputName: boolean;
  /** Null includes all. */
  include: ObjectNameList | null;
  exclude: ObjectNameList | null;
  /** By exact object name. */
  includeAttributes: Record<string, string[]>;
  excludeAttributes: Record<string, string[]>;
  /** Null if it has none, and so exports everything in the default format. */
  rules: ExporterRule[] | null;
}

/** Kafka tags a client's sensors with just the parts that its quota's entity has, so each needs a rule. */
export const CLIENT_SHAPES = ['user', 'clientId', 'both'] as const;
export type ClientShape = (typeof CLIENT_SHAPES)[number];

export function clientShapeOf({ user, clientId }: QuotaEntity): ClientShape | undefined {
  if (user === undefined) return clientId === undefined ? undefined : 'clientId';
  return clientId === undefined ? 'user' : 'both';
}
