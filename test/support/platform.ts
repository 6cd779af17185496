export const isWindows = process.platform === 'win32';

/** The mode of a file that only its owner may read. Windows keeps that in access lists, and reports this of any writable file. */
export const PRIVATE_MODE = isWindows ? 0o666 : 0o600;
