#!/bin/bash
# Follows a page as a new user would: runs its `sh` blocks, and lines that start with "$ ", in a new folder outside
# the checkout, with the package unpacked at $CRTHEAP. A command must exit 0, unless its comment says `exits N`, and
# must print whatever its comment quotes after `prints`. A PREPARE.md among the files copied is followed first.
#
# usage: follow-page.sh PAGE PACKAGE.zip FOLDER-NAME [FILE-TO-COPY...]
set -euo pipefail

page=$1 package=$2 folder_name=$3
shift 3
CRTHEAP_SOURCE=$(cd "$(dirname "$0")/../.." && pwd)
sandbox=$(mktemp -d)
trap 'rm -rf "$sandbox"' EXIT

unpack_package() {
    mkdir "$sandbox/$folder_name"
    (cd "$sandbox/$folder_name" && cmake -E tar xf "$package")
    CRTHEAP=$sandbox/$folder_name/$(basename "$package" .zip)
}

# The page's `wine` is the project's own prefix.
wrap_wine() {
    mkdir "$sandbox/path"
    printf '#!/bin/bash\nPATH=%q exec %q "$@"\n' "$PATH" "$CRTHEAP_SOURCE/tools/wine" >"$sandbox/path/wine"
    chmod +x "$sandbox/path/wine"
    PATH=$sandbox/path:$PATH
}

# The pages are written for x64. Their build.sh commands are those that CI itself runs.
commands() {
    local for_x86='s/x86_64-/i686-/g'
    [[ $package == *-x86.zip ]] || for_x86=
    # shellcheck disable=SC2016 # These backquotes are Markdown's.
    sed -n -e '/^```sh$/,/^```$/{/^```/!p}' -e 's/^\$ //p' "$1" |
        sed -e ':join' -e '/\\$/{N;s/\\\n//;bjoin}' -e '/\.\/build\.sh\|^git clone/d' -e "$for_x86"
}

follow() {
    local expected_status=0 expected_text='' status=0
    [[ $1 =~ \#.*exits\ ([0-9]+) ]] && expected_status=${BASH_REMATCH[1]}
    [[ $1 =~ \#.*prints\ \"(.*)\" ]] && expected_text=${BASH_REMATCH[1]}
    echo "\$ $1"
    eval "$1" >"$sandbox/output" 2>&1 </dev/null || status=$?
    cat "$sandbox/output"
    if [[ $status != "$expected_status" || $(<"$sandbox/output") != *"$expected_text"* ]]; then
        echo "$page: expected exit code $expected_status and \"$expected_text\"; the command exited $status"
        exit 1
    fi
}

follow_page() {
    local lines line
    mapfile -t lines < <(commands "$1")
    if [ ${#lines[@]} -eq 0 ]; then
        echo "$1 shows no commands"
        exit 1
    fi
    for line in "${lines[@]}"; do
        follow "$line"
    done
}

unpack_package
wrap_wine
export CRTHEAP CRTHEAP_SOURCE
mkdir "$sandbox/project"
cp -r "$@" "$sandbox/project"
cd "$sandbox/project"

[ ! -e PREPARE.md ] || follow_page PREPARE.md
follow_page "$page"
