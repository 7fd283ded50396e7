import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Makes a certificate for 127.0.0.1 that has signed itself, and gives the paths of its two files. */
export function makeCertificate(folder: string): { readonly certificateFile: string; readonly keyFile: string } {
  const [certificateFile, keyFile] = [join(folder, 'certificate.pem'), join(folder, 'certificate-key.pem')];
  const subject = ['-subj', '/CN=vendor', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', keyFile];
  execFileSync('openssl', ['req', '-x509', '-days', '2', ...subject, ...key, '-out', certificateFile], {
    stdio: 'pipe',
  });
  return { certificateFile, keyFile };
}
