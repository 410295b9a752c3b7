# shellcheck shell=bash
# Builds a checkout on demand. The script that sources this file has set $root.

source "$root/scripts/tools.sh"

# Whether the stamp file is newer than all that goes into a build. Folders count too, because
# deleting a source changes only its folder.
is_fresh() {
  [[ -e $1 && -z $(find "$root"/{pom.xml,scripts} "$root"/*/{pom.xml,src/main} \
    "$root/sluice-cli/src/dist" -newer "$1" -print -quit) ]]
}

# Packages a module, unless its stamp is fresh, and then runs the command, if there is one.
# Usage: build_if_stale MODULE STAMP [COMMAND...]
build_if_stale() {
  local module=$1 stamp=$2
  shift 2
  is_fresh "$stamp" && return
  mkdir -p "$root/target"
  (
    # Both ends of a pipeline may get here at once.
    if command -v flock >/dev/null; then flock 9; fi
    is_fresh "$stamp" && exit
    require_build_tools
    echo "Building $module..."
    touch "$root/target/build.started"
    "$root/build" --quiet -Dquick -DskipTests --projects "$module" --also-make package \
      >"$root/target/build.log" 2>&1 || { cat "$root/target/build.log" && exit 1; }
    "$@"
    mv "$root/target/build.started" "$stamp"
  ) </dev/null >&2 9>"$root/target/build.lock"
}
