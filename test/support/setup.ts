// What build.mjs fills in for the bundles.
Object.assign(globalThis, { VERSION: '0.0.0-test', BUILD_ID: 'test' });
