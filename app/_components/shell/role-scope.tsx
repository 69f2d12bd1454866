'use client';

import { createContext, use, type ReactNode } from 'react';
import type { Role } from '@/lib/model/teams';

const RoleContext = createContext<Role>('operator');

/** Only for wording, and for hiding links that lead to a refusal. What a role may see is decided in lib/queries. */
export const RoleScope = ({ role, children }: { role: Role; children: ReactNode }) => (
  <RoleContext value={role}>{children}</RoleContext>
);

export const useRole = (): Role => use(RoleContext);

export const ForMembers = ({ children }: { children: ReactNode }) =>
  useRole() === 'member' && children;

export const NotForMembers = ({ children }: { children: ReactNode }) =>
  useRole() !== 'member' && children;
