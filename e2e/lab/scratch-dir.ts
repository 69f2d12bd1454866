import { scratchDirFor } from '@/lib/cli/scratch-dir';

export const makeScratchDir = (): Promise<string> => scratchDirFor('lab');
