import { Info } from 'luxon';
import { cookies } from 'next/headers';
import { PREFERENCE_COOKIES, type Preferences } from '@/app/_lib/preferences';

const knownZone = (zone = 'UTC'): string => (Info.isValidIANAZone(zone) ? zone : 'UTC');

export async function loadPreferences(): Promise<Preferences> {
  const jar = await cookies();
  return {
    theme: jar.get(PREFERENCE_COOKIES.theme)?.value ?? 'system',
    clock: jar.get(PREFERENCE_COOKIES.clock)?.value ?? 'local',
    zone: knownZone(jar.get(PREFERENCE_COOKIES.zone)?.value),
  };
}
