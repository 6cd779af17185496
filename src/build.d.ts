/** Filled in by build.mjs: the package's version, and a hash of everything that went into this build. */
declare const VERSION: string;
declare const BUILD_ID: string;
