/** Does some work, and undoes it if it fails. The work's own failure is the one to report. */
export async function undoingOnFailure<T>(work: () => Promise<T>, undo: () => Promise<unknown>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    await Promise.allSettled([undo()]);
    throw error;
  }
}
