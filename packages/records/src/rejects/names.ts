/** Ends the name of a file of rejects, before its extension. The name alone says that they are to be deleted. */
export function rejectsSuffix(toDelete: boolean): string {
  return toDelete ? 'rejects-to-delete' : 'rejects';
}

export function isNameOfRejects(path: string): boolean {
  return /-[\da-f]{8}-rejects[^/]*$/i.test(path);
}

export function isNameOfRejectsToDelete(path: string): boolean {
  return /rejects-to-delete(?!.*-rejects)[^/]*$/i.test(path);
}
