interface File {
  readonly name: string;
  readonly content: AsyncIterable<Uint8Array>;
}

/** The files as one zip, made as it is read. */
export async function* zipped(files: Iterable<File> | AsyncIterable<File>): AsyncIterable<Uint8Array> {
  const { makeZip } = await import('client-zip');
  const inputs = async function* (): AsyncIterable<{ name: string; input: File['content'] }> {
    for await (const { name, content } of files) yield { name, input: content };
  };
  yield* makeZip(inputs());
}
