#!/usr/bin/env node
// Not Cursor: a stand-in that prints its published stream-json format, and misbehaves once in each way.
import { execSync } from 'node:child_process';

const args = process.argv.slice(2);
const print = (event) => console.log(JSON.stringify({ ...event, session_id: 'chat-1' }));

function shell(command) {
  print({ type: 'tool_call', subtype: 'started', tool_call: { shellToolCall: { args: { command } } } });
  const result = { success: { stdout: execSync(command).toString() } };
  print({ type: 'tool_call', subtype: 'completed', tool_call: { shellToolCall: { args: { command }, result } } });
}

if (!args.includes('--print')) console.log('2026.01.01-stand-in');
else if (!args.join(' ').includes('--output-format stream-json --sandbox enabled')) process.exit(2);
else {
  print({ type: 'system', subtype: 'init' });
  print({ type: 'something_new' });
  if (!args.includes('chat-1')) {
    shell('echo "$ORG_MEMBER" > work.txt');
    process.stdout.write('{"type":"assist', () => process.exit(3));
  } else if (args.at(-1).includes('interrupted')) setInterval(() => {}, 1000);
  else {
    shell('org report done Finished');
    print({ type: 'assistant', message: { role: 'assistant', content: [{ type: 'text', text: 'Finished' }] } });
    print({ type: 'result', subtype: 'success', is_error: false, result: 'Finished' });
  }
}
