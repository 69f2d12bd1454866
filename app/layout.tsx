import '@fontsource-variable/inter';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { PreferencesProvider } from './_components/preferences';
import { loadPreferences } from './_data/preferences';
import './globals.css';

export const metadata: Metadata = {
  title: { default: 'Brakelight', template: '%s · Brakelight' },
  icons: '/icon.svg',
};

export default async function RootLayout({ children }: { children: ReactNode }) {
  const preferences = await loadPreferences();
  return (
    <html lang="en" data-theme={preferences.theme}>
      <body>
        <PreferencesProvider saved={preferences}>{children}</PreferencesProvider>
      </body>
    </html>
  );
}
