// Brakelight contacts only what its user configured.
process.env.NEXT_TELEMETRY_DISABLED = '1';

/** @type {import('next').NextConfig} */
export default {
  output: 'standalone',
  outputFileTracingRoot: import.meta.dirname,
  poweredByHeader: false,
  devIndicators: false,
  // A page's code is loaded at its first view, so that memory holds only the pages that are used.
  experimental: { preloadEntriesOnStart: false },
  // Browsers ask for it while a page's own icon has not been streamed yet, and for the API's replies.
  rewrites: () => Promise.resolve([{ source: '/favicon.ico', destination: '/icon.svg' }]),
  images: { unoptimized: true },
  // `npm test` checks the types, so that a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
};
