#!/usr/bin/env bash
# Gradescope runs this once, as root, to build its image.
set -euo pipefail
cd "$(dirname "$0")"

for python in python3 python3.13 python3.12 python3.11 ""; do
    supported='import ensurepip, sys; sys.exit(not (3, 11, 1) <= sys.version_info < (3, 14))'
    if [ -n "$python" ] && "$python" -c "$supported" 2>/dev/null; then break; fi
done
if [ -n "$python" ]; then
    "$python" -m venv .venv
else
    # Gradescope's default image has an older Python, so uv fetches one.
    python3 -m pip install --quiet --target .uv uv
    .uv/bin/uv venv --seed --python 3.12 .venv
fi
.venv/bin/python -m pip install --quiet -r requirements.txt
