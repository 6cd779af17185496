#!/bin/sh
# A plugin is installed from source, with nothing built, so the gate itself is the org on PATH.
# Its exit code is never passed on: a 2 from some other org would block every prompt.
[ -n "$ORG_MEMBER" ] || org gate hook 2>/dev/null ||
  echo '{"systemMessage": "org gate: the org command is missing or too old, so work here is UNVERIFIED. Install org, or run: claude plugin disable org"}'
