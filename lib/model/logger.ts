type LogLine = (message: string, fields?: Record<string, unknown>) => void;

/** One line per change of state, never one per poll. */
export interface Logger {
  info: LogLine;
  warn: LogLine;
  error: LogLine;
}
