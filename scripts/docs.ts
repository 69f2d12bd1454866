import { writeFileSync } from 'node:fs';
import { generatedFiles } from './docs/generated-files';

for (const { path, text } of await generatedFiles()) writeFileSync(path, text);
