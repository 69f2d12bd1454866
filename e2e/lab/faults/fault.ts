import { setTimeout as sleep } from 'node:timers/promises';
import type { TopicOptions } from '../admin';
import type { Load } from '../clients';
import type { Lab } from '../lab';

export type Strength = 'mild' | 'strong';

export interface FaultOptions {
  /** The broker at fault, or the one that throttles. 1 by default. */
  broker?: number;
  /** `strong` by default. */
  strength?: Strength;
  /** Each fault has a name of its own for its client and its topic. */
  clientId?: string;
  topic?: string;
}

/** Whether the brokers show the fault, by Jolokia or Kafka's Java Admin. Ask about once a second. */
export type Witness = () => Promise<boolean>;

export interface Fault {
  broker: number;
  clientId: string;
  topic: string;
  /** The fault's own clients. */
  loads: Load[];
  showing: Witness;
  /** Undoes the fault, and deletes its topic. */
  stop(): Promise<void>;
}

export type StartFault = (lab: Lab, options?: FaultOptions) => Promise<Fault>;

/** What a recipe works with. All that it starts through these calls is undone in reverse order. */
export class Stage {
  readonly loads: Load[] = [];
  private readonly undoSteps: (() => unknown)[] = [];

  constructor(
    readonly lab: Lab,
    readonly options: Required<FaultOptions>,
  ) {}

  byStrength<T>(mild: T, strong: T): T {
    return this.options.strength === 'mild' ? mild : strong;
  }

  onStop(step: () => unknown): void {
    this.undoSteps.unshift(step);
  }

  /** By default one partition, with its only replica on the broker. */
  async createTopic(options: TopicOptions = {}): Promise<void> {
    const { topic, broker } = this.options;
    await this.lab.admin.createTopic(topic, { assignment: [[broker]], ...options });
    this.onStop(() => this.lab.admin.deleteTopic(topic));
  }

  run(load: Load): void {
    this.loads.push(load);
    this.onStop(() => load.stop());
  }

  /** Runs `round` over and over. Its `pause` ends early when the fault is stopped. */
  repeat(round: (pause: (ms: number) => Promise<void>) => Promise<void>): void {
    const stopped = new AbortController();
    const { signal } = stopped;
    const rounds = (async () => {
      while (!signal.aborted) await round((ms) => sleep(ms, undefined, { signal, ref: false }));
    })().catch((error: unknown) => (signal.aborted ? undefined : error));
    this.onStop(async () => {
      stopped.abort();
      const failure = await rounds;
      if (failure) throw failure;
    });
  }

  async undo(): Promise<void> {
    for (const step of this.undoSteps.splice(0)) await step();
  }
}

/** Makes a fault from a recipe, which starts it and returns its witness. */
export function defineFault(
  names: { clientId: string; topic: string },
  recipe: (stage: Stage) => Promise<Witness>,
): StartFault {
  return async (lab, given = {}) => {
    const options = { broker: 1, strength: 'strong' as const, ...names, ...given };
    const stage = new Stage(lab, options);
    const showing = await recipe(stage);
    return { ...options, loads: stage.loads, showing, stop: () => stage.undo() };
  };
}
