import { refuseUnknownSettings } from '@accession/config';
import { EXIT, type ExitStatus, type Invocation, type Program } from '@accession/service';
import { commandLine, SERVICES } from './command-line.ts';

export const main: Program = async (invocation: Invocation) => {
  const [name, ...args] = invocation.args;
  const service = SERVICES.find((service) => service.name === name);
  if (service) return (await service.load()).main({ ...invocation, args });

  refuseUnknownSettings(invocation.unknown);
  let status: ExitStatus = EXIT.ok;
  const program = commandLine(async (load, operands, flags) => {
    const layers = [{ ACCESSION_DATA: flags.data }, ...invocation.layers];
    status = await (await load())({ operands, flags, layers, signal: invocation.signal });
  });
  await program.parseAsync(invocation.args, { from: 'user' });
  return status;
};
