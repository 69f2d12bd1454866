'use client';

import { usePreferences } from '../preferences';
import { Segmented } from './segmented';

export function ThemeSwitch() {
  const { theme, choose } = usePreferences();
  return (
    <Segmented
      label="Theme"
      value={theme}
      onChange={(value) => choose('theme', value)}
      options={{ system: 'Auto', light: 'Light', dark: 'Dark' }}
    />
  );
}
