/** Lets a test hold a scripted member at one point of its script, or learn that it has got there. */
export function latch() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}
