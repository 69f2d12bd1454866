import type { ReactNode } from 'react';
import { Notice } from '@/app/_components/notice';
import { QueryForm, TextField } from '@/app/_components/query-form';
import { Section } from '@/app/_components/section';
import type { Query } from '@/app/_lib/search-params';
import { InputError } from '@/lib/model/input-error';

interface CalculatorProps {
  id: string;
  title: string;
  query: Query;
  fields: { name: string; label: string; suggested: number | null }[];
  answer: () => ReactNode | Promise<ReactNode>;
}

/** A form that keeps its fields in the URL. A mistake is shown under it, and what was typed stays. */
export async function Calculator({ id, title, query, fields, answer }: CalculatorProps) {
  const others = Object.keys(query).filter((key) => !fields.some(({ name }) => name === key));
  const result = await Promise.resolve()
    .then(answer)
    .catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      const isMistake = fields.some(({ name }) => query[name]);
      return (
        <Notice tone={isMistake ? 'warning' : 'unknown'}>
          <span role={isMistake ? 'alert' : undefined}>{error.message}</span>
        </Notice>
      );
    });
  return (
    <Section id={id} title={title}>
      <div className="card space-y-3 px-4 py-3 text-[13px] leading-5">
        <QueryForm query={query} keep={others} className="flex flex-wrap items-end gap-3">
          {fields.map(({ name, label, suggested }) => (
            <TextField
              key={name}
              label={label}
              name={name}
              width="w-28"
              inputMode="numeric"
              defaultValue={query[name] ?? suggested ?? ''}
            />
          ))}
          <button className="button button-primary">Estimate</button>
        </QueryForm>
        {result}
      </div>
    </Section>
  );
}
