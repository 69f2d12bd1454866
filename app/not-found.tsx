import { EmptyState } from './_components/empty-state';
import { Link } from './_components/link';
import { Shell } from './_components/shell/shell';

export default function NotFound() {
  return (
    <Shell>
      <EmptyState title="There is no page at this address">
        <p>
          Check the link, or start from <Link href="/">triage</Link>.
        </p>
      </EmptyState>
    </Shell>
  );
}
