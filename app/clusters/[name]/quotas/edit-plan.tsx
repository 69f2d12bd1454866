import { CommandBlock } from '@/app/_components/command-block';
import { Notice } from '@/app/_components/notice';
import { Prose } from '@/app/_components/prose';
import type { QuotaEditPlan } from '@/lib/analysis/quotas/quota-edit';
import { joined } from '@/lib/text/words';

const LABELS = { shell: 'Command', terraform: 'Terraform', strimzi: 'Patch for Strimzi' };

/** The only way that these pages show a command, so that its effect always comes first. */
export function EditPlan({
  plan: { effect, commands, overrides, shadowedBy, tooMuch, tool },
}: {
  plan: QuotaEditPlan;
}) {
  const isSurprising = shadowedBy !== null || overrides.some(({ entirely }) => entirely);
  return (
    <div className="space-y-2 text-[13px] leading-5">
      <Notice tone={isSurprising ? 'warning' : 'info'}>
        <Prose>{joined(effect, ' ')}</Prose>
      </Notice>
      {tooMuch && (
        <Notice tone="warning">
          <Prose>{tooMuch}</Prose>
        </Notice>
      )}
      {commands && (
        <>
          <CommandBlock label={LABELS[tool]} text={commands.command} />
          {commands.undo && <CommandBlock label="Undo" text={commands.undo} />}
          <p className="text-muted text-xs">
            Brakelight never applies these.
            {tool === 'shell' && (
              <>
                {' '}
                On a secured cluster, add{' '}
                <code className="whitespace-nowrap">--command-config</code>.
              </>
            )}
          </p>
        </>
      )}
    </div>
  );
}
