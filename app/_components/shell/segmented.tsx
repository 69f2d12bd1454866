interface SegmentedProps {
  label: string;
  value: string;
  /** Labels by value. */
  options: Record<string, string>;
  onChange: (value: string) => void;
}

export function Segmented({ label, value, options, onChange }: SegmentedProps) {
  return (
    <div role="group" aria-label={label} className="bg-sunken flex rounded-md p-0.5 text-xs">
      {Object.entries(options).map(([option, text]) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
          className="text-muted aria-pressed:bg-surface aria-pressed:text-ink h-6 flex-1 rounded px-2 whitespace-nowrap aria-pressed:font-medium aria-pressed:shadow-sm"
        >
          {text}
        </button>
      ))}
    </div>
  );
}
