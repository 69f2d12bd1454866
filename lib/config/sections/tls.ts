import { createSecureContext } from 'node:tls';
import { z } from 'zod';
import type { TlsSettings } from '@/lib/model/cluster-settings';
import { type FileForms, secretOf } from '../forms/file-forms';
import { checked, parseSwitch, Refusal, switchForm, text } from '../forms/form';

const KEY_PROBLEMS: Record<string, string> = {
  ERR_OSSL_BAD_DECRYPT: 'The key is encrypted, and the passphrase is missing or wrong.',
  ERR_OSSL_X509_KEY_VALUES_MISMATCH: 'The key does not belong to the certificate in certFile.',
};

function checkClientCertificate({ cert, key, passphrase }: TlsSettings): void {
  if (!cert && !key) return;
  if (!cert || !key) throw new Refusal('A client certificate needs both certFile and keyFile.');
  try {
    createSecureContext({ cert, key, passphrase });
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    const unusable = `certFile and keyFile are not a certificate and its private key (${code}).`;
    throw new Refusal(KEY_PROBLEMS[code] ?? unusable, ['keyFile']);
  }
}

/** `true`, `false` or a section. Null when off. */
export function tlsSection(forms: FileForms) {
  const section = z.strictObject({
    enabled: switchForm.prefault(true).describe('Whether to use TLS at all.'),
    caFile: forms.pemFile.optional().describe('Certificates to trust, as PEM, for a private CA.'),
    certFile: forms.pemFile.optional().describe('The client certificate for mutual TLS, as PEM.'),
    keyFile: forms.pemFile.optional().describe('Its private key, as PEM.'),
    passphrase: forms.secret.optional().describe('For an encrypted key.'),
    passphraseFile: forms.secretFile.optional(),
    serverName: text.optional().describe("The name to expect in the server's certificate."),
    verify: switchForm.prefault(true).describe('`false` accepts any certificate.'),
  });
  return z
    .preprocess((value) => (parseSwitch(value) === null ? value : { enabled: value }), section)
    .transform(
      checked((tls): TlsSettings | null => {
        if (!tls.enabled) return null;
        const settings = {
          ca: tls.caFile,
          cert: tls.certFile,
          key: tls.keyFile && forms.keep(tls.keyFile),
          passphrase: secretOf(tls, 'passphrase'),
          serverName: tls.serverName,
          verify: tls.verify,
        };
        checkClientCertificate(settings);
        return settings;
      }),
    )
    .meta({ type: ['object', 'boolean'] });
}
