// The build bundles this file. The library's newest release needs `@temporalio/common` 1.24, whose helpers 1.28 no longer
// exports, so as a dependency it would put a second copy of the SDK into every install.
export { loadClientConfigProfile, toClientOptions } from '@temporalio/envconfig';
