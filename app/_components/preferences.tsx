'use client';

import {
  createContext,
  use,
  useEffect,
  useState,
  useSyncExternalStore,
  type ReactNode,
} from 'react';
import { PREFERENCE_COOKIES, zoneInUse, type Preferences } from '@/app/_lib/preferences';

type Choice = 'theme' | 'clock';

const PreferencesContext = createContext<
  Preferences & { choose: (key: Choice, value: string) => void }
>({
  theme: 'system',
  clock: 'utc',
  zone: 'UTC',
  choose: () => undefined,
});

function remember(key: keyof Preferences, value: string) {
  document.cookie = `${PREFERENCE_COOKIES[key]}=${encodeURIComponent(value)}; path=/; max-age=31536000; samesite=lax`;
}

const neverChanges = () => () => undefined;
const browserZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

export function PreferencesProvider({
  saved,
  children,
}: {
  saved: Preferences;
  children: ReactNode;
}) {
  const [chosen, setChosen] = useState(saved);
  const zone = useSyncExternalStore(neverChanges, browserZone, () => saved.zone);
  useEffect(() => remember('zone', zone), [zone]);
  useEffect(
    () => document.documentElement.setAttribute('data-theme', chosen.theme),
    [chosen.theme],
  );

  function choose(key: Choice, value: string) {
    remember(key, value);
    setChosen({ ...chosen, [key]: value });
  }
  return <PreferencesContext value={{ ...chosen, zone, choose }}>{children}</PreferencesContext>;
}

export const usePreferences = () => use(PreferencesContext);
export const useZone = (): string => zoneInUse(usePreferences());
