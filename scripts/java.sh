# shellcheck shell=bash
# Finds Java 25 and starts it with Sluice's flags. Other scripts source this file.

tools=${XDG_CACHE_HOME:-${HOME:-}/.cache}/sluice

# Installs a conda-forge package under $tools/NAME, or stops with the advice.
# Usage: install_tool NAME ADVICE MICROMAMBA_ARGUMENT...
install_tool() {
  local name=$1 advice=$2 micromamba=${MAMBA_EXE:-micromamba}
  shift 2
  if command -v "$micromamba" >/dev/null; then
    echo "Installing $name in $tools/$name" >&2
    "$micromamba" create --quiet --yes --prefix "$tools/$name" \
      --override-channels --channel conda-forge "$@" </dev/null >&2 && return
  fi
  echo "$advice" >&2
  exit 1
}

# Exports as JAVA_HOME the first Java 25 that has the program (java or javac).
find_java() {
  local program=$1 on_path home
  on_path=$(readlink -f "$(command -v "$program")") || true
  for home in "${JAVA_HOME:-}" "${on_path%/bin/*}" \
    /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    {"${HOME:-}",}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/{.sdkman/candidates/java,.jdks}/* "$tools/openjdk/lib/jvm"; do
    if [[ -x $home/bin/$program ]] && grep -qs '^JAVA_VERSION="25[."]' "$home/release"; then
      export JAVA_HOME=$home
      return
    fi
  done
  return 1
}

require_java() {
  find_java "$1" && return
  install_tool openjdk "Sluice needs JDK 25. Install one, and point JAVA_HOME at it." openjdk=25
  export JAVA_HOME=$tools/openjdk/lib/jvm
}

# Replaces this process with the JVM. SLUICE_JAVA_OPTS comes after the flags here, so it wins.
exec_java() {
  require_java java
  local flags=(
    -XX:MaxRAMPercentage=75
    --sun-misc-unsafe-memory-access=allow
    --enable-native-access=ALL-UNNAMED
    -Dsluice.collect=true
    -Dslf4j.internal.verbosity=ERROR
    # Standard output is for results alone.
    -XX:+DisplayVMOutputToStderr -Xlog:disable '-Xlog:all=warning,aot*=off,cds*=off:stderr'
  )
  # Unless it is told a size, the heap stays near what memory_limit allows.
  if [[ ! "${SLUICE_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" =~ -Xm[xsn]|HeapSize|HeapFree|MaxRAM ]]; then
    flags+=(-XX:MaxNewSize=128m -XX:MinHeapFreeRatio=10 -XX:MaxHeapFreeRatio=20)
  fi
  # The JVM refuses to start when two collectors are named.
  if [[ ! "${SLUICE_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" =~ \+Use[A-Za-z1]+GC ]]; then
    flags+=(-XX:+UseG1GC)
  fi
  if grep -qsE '\[(always|madvise)]' /sys/kernel/mm/transparent_hugepage/enabled; then
    flags+=(-XX:+UseTransparentHugePages)
  fi
  # In the C locale Java would read arguments and file names as ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac
  set -f
  # shellcheck disable=SC2086
  exec "$JAVA_HOME/bin/java" "${flags[@]}" ${SLUICE_JAVA_OPTS:-} "$@"
}
