import { Download } from 'lucide-react';

export const DownloadLink = ({ href, children }: { href: string; children: string }) => (
  <a href={href} download className="button">
    <Download aria-hidden className="size-3.5" />
    {children}
  </a>
);
