import { afterAll, beforeAll } from 'vitest';
import { startSecureLab, type SecureLab } from '../support/secure-lab';
import { checkAcls } from './acls';
import { checkAdminReads } from './admin-reads';
import { checkFirstRun } from './first-run';
import { checkHandlerIdle } from './handler-idle';
import { checkLogins } from './logins';

/** All that one broker can show. The checks build on each other, in this order. */
export function checkOneBroker(options: Required<Parameters<typeof startSecureLab>[0]>): void {
  let secure: SecureLab;
  beforeAll(async () => {
    secure = await startSecureLab(options);
  });
  afterAll(() => secure?.stop());

  checkAdminReads(() => secure.lab, options.kafkaVersion.slice(0, 3));
  checkLogins(() => secure);
  checkAcls(() => secure);
  checkFirstRun(() => secure.lab);
  checkHandlerIdle(() => secure.lab);
}
