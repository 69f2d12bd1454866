export const PREFERENCE_COOKIES = {
  /** `light` or `dark`; anything else follows the system. */
  theme: 'brakelight-theme',
  /** `utc`, or anything else for local time. */
  clock: 'brakelight-clock',
  /** The browser's zone, so that the server can write local times into the first HTML. */
  zone: 'brakelight-zone',
} as const;

export type Preferences = Record<keyof typeof PREFERENCE_COOKIES, string>;

export const zoneInUse = ({ clock, zone }: Preferences): string => (clock === 'utc' ? 'UTC' : zone);
