import { cookies } from 'next/headers';
import { PREFERENCE_COOKIES, type Preferences } from '@/app/_lib/preferences';

function knownZone(timeZone = 'UTC'): string {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return timeZone;
  } catch {
    return 'UTC';
  }
}

export async function loadPreferences(): Promise<Preferences> {
  const jar = await cookies();
  return {
    theme: jar.get(PREFERENCE_COOKIES.theme)?.value ?? 'system',
    clock: jar.get(PREFERENCE_COOKIES.clock)?.value ?? 'local',
    zone: knownZone(jar.get(PREFERENCE_COOKIES.zone)?.value),
  };
}
