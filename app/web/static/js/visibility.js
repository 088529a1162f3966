// A browser opens only six connections to a service, for all its tabs. So a hidden tab must not hold one.

/** A signal that is aborted with `signal`, or when the tab is next hidden or shown, or the network returns. */
export function untilTabChanges(signal) {
  const change = new AbortController();
  const release = () => change.abort();
  const during = { signal: change.signal };
  if (signal.aborted) release();
  signal.addEventListener("abort", release, during);
  document.addEventListener("visibilitychange", release, during);
  addEventListener("online", release, during);
  return { signal: change.signal, release };
}

/** Waits for `ms`, or less if `signal` is aborted. */
export function pause(ms, signal) {
  return new Promise((resolve) => {
    setTimeout(resolve, signal.aborted ? 0 : ms);
    signal.addEventListener("abort", resolve);
  });
}
