/** One condition of a PromQL selector. */
export interface LabelMatcher {
  label: string;
  operator: '=' | '!=' | '=~' | '!~';
  value: string;
}

const isPlainLabelName = (name: string): boolean => /^[a-zA-Z_]\w*$/.test(name);

/** The only way into a query. JSON's escapes are all PromQL's too, so a value stays text. */
export function formatSelector(matchers: readonly LabelMatcher[]): string {
  const written = matchers.map(
    ({ label, operator, value }) =>
      (isPlainLabelName(label) ? label : JSON.stringify(label)) + operator + JSON.stringify(value),
  );
  return `{${written.join(',')}}`;
}
