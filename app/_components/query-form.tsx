'use client';

import Form from 'next/form';
import { useState, type ComponentProps } from 'react';
import type { Query } from '@/app/_lib/search-params';
import { visibleName } from '@/lib/text/visible-name';

interface QueryFormProps extends Omit<ComponentProps<typeof Form>, 'action'> {
  query: Query;
  /** The parameters that stay in the URL beside the fields. */
  keep?: string[];
}

/** A form whose fields go into the page's URL. */
export function QueryForm({
  query,
  keep = ['from', 'to', 'at'],
  children,
  ...form
}: QueryFormProps) {
  const url = JSON.stringify(query);
  const [filled, setFilled] = useState({ url, times: 0 });
  const [inUse, setInUse] = useState(false);
  // A new key refills the fields when the URL changes, but it would take the focus and the text
  // from someone who is typing in them.
  if (filled.url !== url) {
    setFilled({ url, times: filled.times + (inUse ? 0 : 1) });
    setInUse(false);
  }
  return (
    <Form
      key={filled.times}
      action=""
      scroll={false}
      onInput={() => setInUse(true)}
      onSubmitCapture={() => setInUse(true)}
      onBlur={({ currentTarget, relatedTarget }) => {
        if (!currentTarget.contains(relatedTarget)) setInUse(false);
      }}
      {...form}
    >
      {keep.map(
        (name) => query[name] && <input key={name} type="hidden" name={name} value={query[name]} />,
      )}
      {children}
    </Form>
  );
}

interface TextFieldProps extends ComponentProps<'input'> {
  label: string;
  width?: string;
}

export const TextField = ({ label, width = 'w-full sm:w-40', ...input }: TextFieldProps) => (
  <label className={`flex flex-col gap-1 ${width}`}>
    <span className="eyebrow">{label}</span>
    <input
      className="field"
      autoCapitalize="none"
      autoComplete="off"
      spellCheck={false}
      {...input}
      defaultValue={
        typeof input.defaultValue === 'string'
          ? visibleName(input.defaultValue)
          : input.defaultValue
      }
    />
  </label>
);
