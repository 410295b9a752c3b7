# shellcheck shell=bash
# Finds Java 25 and starts it with Sluice's flags. Other scripts source this file. It is on the way
# of every start, so it prefers what the shell has built in to starting a program.

# What Sluice keeps for this user, and can make again.
user_cache=${XDG_CACHE_HOME:-${HOME:-}/.cache}/sluice

is_java_25() {
  local home=$1 program=$2 line
  [[ -x $home/bin/$program && -r $home/release ]] || return
  while read -r line; do
    [[ $line == JAVA_VERSION=\"25[.\"]* ]] && return
  done <"$home/release"
  return 1
}

# Exports as JAVA_HOME the first Java 25 that has the program (java or javac).
find_java() {
  local program=$1 on_path home
  is_java_25 "${JAVA_HOME:-}" "$program" && return
  on_path=$(readlink -f "$(command -v "$program")" 2>/dev/null) || true
  for home in "${on_path%/bin/*}" \
    /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    {"${HOME:-}",}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/{.sdkman/candidates/java,.jdks,.asdf/installs/java,.local/share/mise/installs/java}/* \
    "$user_cache/openjdk/lib/jvm"; do
    if is_java_25 "$home" "$program"; then
      export JAVA_HOME=$home
      return
    fi
  done
  return 1
}

explain_missing_java() {
  echo "Sluice needs JDK 25, and found none in JAVA_HOME${JAVA_HOME:+ ($JAVA_HOME)}, on the PATH or in the usual folders."
  echo "Install one, such as Temurin 25 from https://adoptium.net, and point JAVA_HOME at it."
}

# Replaces this process with the JVM. SLUICE_JAVA_OPTS comes after the flags here, so it wins.
exec_java() {
  local given="${SLUICE_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" huge_pages=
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
  if [[ ! $given =~ -Xm[xsn]|HeapSize|HeapFree|MaxRAM ]]; then
    flags+=(-XX:MaxNewSize=128m -XX:MinHeapFreeRatio=10 -XX:MaxHeapFreeRatio=20)
  fi
  # The JVM refuses to start when two collectors are named.
  if [[ ! $given =~ \+Use[A-Za-z1]+GC ]]; then
    flags+=(-XX:+UseG1GC)
  fi
  read -r huge_pages 2>/dev/null </sys/kernel/mm/transparent_hugepage/enabled || true
  if [[ $huge_pages =~ \[(always|madvise)] ]]; then
    flags+=(-XX:+UseTransparentHugePages)
  fi
  # In the C locale Java would read arguments and file names as ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac
  set -f
  # shellcheck disable=SC2086
  exec "$JAVA_HOME/bin/java" "${flags[@]}" ${SLUICE_JAVA_OPTS:-} "$@"
}
