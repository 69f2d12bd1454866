import Form from 'next/form';
import type { ReactNode } from 'react';
import { Notice } from '@/app/_components/notice';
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
  const others = Object.entries(query).filter(([key]) => !fields.some(({ name }) => name === key));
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
        <Form
          key={JSON.stringify(query)}
          action=""
          scroll={false}
          className="flex flex-wrap items-end gap-3"
        >
          {others.map(([name, value]) => (
            <input key={name} type="hidden" name={name} value={value} />
          ))}
          {fields.map(({ name, label, suggested }) => (
            <label key={name} className="flex w-28 flex-col gap-1">
              <span className="eyebrow">{label}</span>
              <input
                className="field"
                name={name}
                inputMode="numeric"
                autoComplete="off"
                defaultValue={query[name] ?? suggested ?? ''}
              />
            </label>
          ))}
          <button className="button button-primary">Estimate</button>
        </Form>
        {result}
      </div>
    </Section>
  );
}
