#!/bin/sh
# Builds crtheap on Linux, first installing whatever is missing. `./build.sh help` lists the commands.
set -eu
root=$(dirname "$0")

case ${1:-dist} in
demo | bench) "$root/tools/setup" build run ;;
test | coverage) "$root/tools/setup" build run test ;;
dist | package) "$root/tools/setup" build ;;
esac

exec cmake -P "$root/cmake/Workflow.cmake" -- "$@"
