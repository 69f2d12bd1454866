import type { Team } from '@/lib/model/teams';

const team = (name: string, clients: string[], topics: string[], consumerGroups: string[]) => ({
  name,
  clients,
  users: [],
  topics,
  consumerGroups,
});

/** The recorded shop's. Its analytics are left to nobody, so that the Teams page has that to show. */
export const DEMO_TEAMS: Team[] = [
  team(
    'shop',
    ['checkout*', 'fulfilment*', 'storefront*'],
    ['orders', 'checkout-*', 'page-views'],
    ['fulfilment'],
  ),
  team('billing', ['payment-*', 'fraud-check*'], ['payments'], ['fraud-check']),
  team('catalogue', ['inventory-*', 'search-*'], ['stock-*'], ['search-*']),
];
