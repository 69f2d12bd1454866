import { sum } from 'es-toolkit';

import { readdirSync, readFileSync } from 'node:fs';

const MS_PER_TICK = 10;

/** A process may end between being listed and being read. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

const statOf = (pid: number | string) =>
  readProc(`${pid}/stat`)
    .replace(/^.*\) /, '')
    .split(' ')
    .map(Number);

const withChildren = (pid: number) => [
  pid,
  ...readdirSync('/proc')
    .map(Number)
    .filter((other) => other > 0 && statOf(other)[1] === pid),
];

const megabytes = (path: string, field: string) =>
  (Number(RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(readProc(path))?.[1] ?? 0) * 1024) / 1e6;

/** User and system time of all its threads and children, living or not. */
export const cpuMs = (pid: number): number =>
  MS_PER_TICK * sum(withChildren(pid).flatMap((each) => statOf(each).slice(11, 15)));

export const mainThreadCpuMs = (pid: number): number =>
  MS_PER_TICK * sum(statOf(`${pid}/task/${pid}`).slice(11, 13));

export const residentMb = (pid: number): number => megabytes(`${pid}/status`, 'VmRSS');
/** Without the files that it has mapped, which the system takes back when it needs to. */
export const ownResidentMb = (pid: number): number => megabytes(`${pid}/status`, 'RssAnon');
export const peakResidentMb = (pid: number): number => megabytes(`${pid}/status`, 'VmHWM');

/** PSS, with its children's: a page that several processes share is divided among them. */
export const proportionalMb = (pid: number): number =>
  sum(withChildren(pid).map((each) => megabytes(`${each}/smaps_rollup`, 'Pss')));
