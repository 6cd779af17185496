import { runGateHook } from '../src/harness/gate-hook.ts';

void runGateHook({ keepsLedger: process.argv.includes('--ledger'), isPlugin: false });
