# shellcheck shell=bash
# Installs what building and testing need. Other scripts source this file.

source "${BASH_SOURCE[0]%/*}/java.sh"

# Installs a conda-forge package under $user_cache/NAME, or stops with the advice.
# Usage: install_tool NAME ADVICE MICROMAMBA_ARGUMENT...
install_tool() {
  local name=$1 advice=$2 micromamba=${MAMBA_EXE:-micromamba}
  shift 2
  if command -v "$micromamba" >/dev/null; then
    echo "Installing $name in $user_cache/$name" >&2
    "$micromamba" create --quiet --yes --prefix "$user_cache/$name" \
      --override-channels --channel conda-forge "$@" </dev/null >&2 && return
  fi
  echo "$advice" >&2
  exit 1
}

require_java() {
  find_java "$1" && return
  install_tool openjdk "$(explain_missing_java)" openjdk=25
  export JAVA_HOME=$user_cache/openjdk/lib/jvm
}

require_build_tools() {
  require_java javac
  PATH=$PATH:$user_cache/maven/bin
  # Maven's only dependency is a JDK.
  command -v mvn >/dev/null || install_tool maven \
    "Building Sluice needs Maven 3.8 or later. Install it, and put mvn on the PATH." --no-deps maven=3
}
