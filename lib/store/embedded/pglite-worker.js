// Runs PGlite off the main thread, which it would block. Plain JavaScript, so that the same file
// loads from source and from beside the bundle.
import { existsSync, fsyncSync, renameSync, rmSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';

const { pgDir } = workerData;

/** PGlite's file system accepts fsync and does nothing. */
const realFsync = {
  name: 'real-fsync',
  setup(_db, options) {
    const patch = (module) => {
      module.NODEFS.stream_ops.fsync = (stream) => {
        if (stream.nfd !== undefined) module.NODEFS.tryFSOperation(() => fsyncSync(stream.nfd));
        return 0;
      };
    };
    return { emscriptenOpts: { ...options, preRun: [...options.preRun, patch] } };
  },
};

let whyFailed;
/** PGlite's own error for a failed start has no cause, but the server's log does. */
const keepReason = {
  name: 'keep-reason',
  setup(_db, options) {
    const printErr = (line) => (whyFailed = /(?:FATAL|PANIC): +(.*)/.exec(line)?.[1] ?? whyFailed);
    return { emscriptenOpts: { ...options, printErr } };
  },
};

// Made aside and then renamed, so that a kill on the first start leaves no half-made database.
if (!existsSync(pgDir)) {
  const draft = `${pgDir}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create({ dataDir: draft })).close();
  renameSync(draft, pgDir);
}

const settings = ['wal_sync_method=fsync', 'max_wal_size=128MB', 'min_wal_size=32MB'];
const db = await PGlite.create({
  dataDir: pgDir,
  extensions: { realFsync, keepReason },
  startParams: [
    ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
    ...settings.flatMap((setting) => ['-c', setting]),
  ],
}).catch((cause) => {
  throw new Error(whyFailed ?? cause.message ?? cause.name);
});

async function answer({ type, messages }) {
  const chunks = [];
  if (type === 'close') await db.close();
  if (type === 'reset' && db.isInTransaction()) await db.exec('ROLLBACK');
  for (const message of messages ?? []) {
    await db.execProtocolRawStream(message, {
      onRawData: (data) => chunks.push(Buffer.from(data)),
    });
  }
  parentPort.postMessage(Buffer.concat(chunks));
}

parentPort.on('message', answer);
parentPort.postMessage('ready');
