import { CopyButton } from '@/app/_components/copy-button';
import { Fold } from '@/app/_components/fold';
import type { Words } from '@/lib/model/words';
import { plainText } from '@/lib/text/plain-text';

/** It can be copied without being unfolded. */
export const TeamReply = ({ message, isMember }: { message: Words; isMember: boolean }) => (
  <figure id="reply" className="relative">
    <Fold title={isMember ? 'In short, to pass on' : 'To send back to the team'}>
      <pre className="font-sans text-[13px] leading-5 wrap-anywhere whitespace-pre-wrap">
        {plainText(message)}
      </pre>
    </Fold>
    <span className="absolute top-1.5 right-2 flex">
      <CopyButton />
    </span>
  </figure>
);
