'use client';

export { UnexpectedError as default } from '@/app/_components/unexpected-error';
