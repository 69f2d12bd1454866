import { shellQuote } from './shell-quote';

/** The start of a command for one of Kafka's tools, such as `kafka-configs`. */
export const kafkaTool = (tool: string, bootstrap: string | null | undefined): string =>
  `${tool}.sh --bootstrap-server ${shellQuote(bootstrap ?? 'HOST:PORT')}`;

/** Some of the tools take a value that starts with a dash for the next option, unless `=` binds it. */
export const toolOption = (name: string, value: string): string =>
  `--${name}${value.startsWith('-') ? '=' : ' '}${shellQuote(value)}`;
