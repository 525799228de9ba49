// Runs first in the workflow bundle, before the sandbox freezes its globals. For the UI's call stack view, the SDK
// captures and source-maps a stack for every promise, which is over a third of the workflow's CPU. With no limit set,
// V8 captures none. To see the stack of a fault in workflow code, build without this file and replay the history.
Reflect.deleteProperty(Error, 'stackTraceLimit');
