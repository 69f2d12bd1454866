import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generatedFiles } from './generated-files';

test('the generated reference is current', async () => {
  for (const { path, text } of await generatedFiles()) {
    expect(readFileSync(path, 'utf8'), `${path} has drifted: npm run docs`).toBe(text);
  }
});
