/** Where rules fold a garbage collector's name into the series' name, only these can be read. */
export const COLLECTORS = [
  'G1 Young Generation',
  'G1 Old Generation',
  'G1 Concurrent GC',
  'Copy',
  'MarkSweepCompact',
  'PS Scavenge',
  'PS MarkSweep',
  'ParNew',
  'ConcurrentMarkSweep',
  'ZGC Pauses',
  'ZGC Minor Pauses',
  'ZGC Major Pauses',
  'Shenandoah Pauses',
];
