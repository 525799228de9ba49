// Runs first in the workflow bundle, before the sandbox freezes its globals. For the UI's call stack view, the SDK
// evaluates `new Error().stack` for every promise, and source-maps it. Here an error with no message has no stack, and
// every real one keeps its own. test/lifetime/sdk.test.ts pins both, and docs/performance.md has the gain.
globalThis.Error = new Proxy(Error, {
  construct: (target, args, newTarget) =>
    args.length === 0 && newTarget === globalThis.Error ? {} : Reflect.construct(target, args, newTarget),
});
