import '@fontsource-variable/inter';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { PreferencesProvider } from './_components/preferences';
import { RoleScope } from './_components/shell/role-scope';
import { loadPreferences } from './_data/preferences';
import { getSignedIn } from './_data/viewer';
import './globals.css';

export const metadata: Metadata = {
  title: { default: 'Brakelight', template: '%s · Brakelight' },
  icons: '/icon.svg',
};

export default async function RootLayout({ children }: { children: ReactNode }) {
  const [preferences, signedIn] = await Promise.all([loadPreferences(), getSignedIn()]);
  return (
    <html lang="en" data-theme={preferences.theme}>
      <body>
        <PreferencesProvider saved={preferences}>
          <RoleScope role={signedIn?.role ?? 'operator'}>{children}</RoleScope>
        </PreferencesProvider>
      </body>
    </html>
  );
}
