import { Refusal } from '../forms/form';

export type Environment = Record<string, string | undefined>;

const REFERENCE = /\$\$\{|\$\{(?:\s*([A-Za-z_]\w*)\s*(?::-([^}]*))?\})?/g;

/** Fills in `${NAME}` and `${NAME:-default}`. `$${` stands for `${`. */
export const interpolate = (text: string, env: Environment): string =>
  text.replace(REFERENCE, (whole, name?: string, fallback?: string) => {
    if (whole === '$${') return '${';
    if (!name) throw new Refusal('Write ${NAME} or ${NAME:-default}, or $${ for a plain ${.');
    const value = Object.hasOwn(env, name) ? env[name] : undefined;
    if (value) return value;
    if (fallback !== undefined) return fallback;
    throw new Refusal(`The environment variable ${name} is ${value === '' ? 'empty' : 'not set'}.`);
  });
