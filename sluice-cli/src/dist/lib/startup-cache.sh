# shellcheck shell=bash disable=SC2154
# The JVM records the classes that a rehearsal loads and links, and later starts from that record.
# Sluice runs without it too. bin/sluice sources this file, and sets $lib and $jars.

# A cache without machine code stays valid on another processor.
startup_flags=(-XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching)

# Sets $startup_folder, and succeeds if it holds a cache. If not, sees to it that it will.
find_startup_cache() {
  local mode=${SLUICE_RECORD_STARTUP:-} checksum
  [[ ${XDG_CACHE_HOME:-${HOME:-}} == /* ]] || return
  # The JVM refuses to start when it is told of two caches.
  [[ ! "${SLUICE_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" =~ -XX:AOT|-Xshare|Shared(Archive|ClassList)|ArchiveClasses ]] || return

  # The name changes with the JDK and the jars, so a cache never meets any but its own.
  checksum=$(describe_files "$JAVA_HOME/lib/modules" "${jars[@]}" | cksum) || return
  startup_folder=$user_cache/startup-${checksum%% *}
  if [[ $mode != never ]] && ! has_startup_cache && claim_startup_folder 2>/dev/null; then
    if [[ $mode == now ]]; then
      (record_startup) </dev/null >"$startup_folder/log" 2>&1
    else
      (detach && record_startup &) </dev/null >"$startup_folder/log" 2>&1
    fi
  fi
  has_startup_cache
}

describe_files() {
  if [[ $OSTYPE == linux* ]]; then
    exec stat -L -c '%n %s %Y' "$@"
  fi
  exec /usr/bin/stat -L -f '%N %z %m' "$@"
}

# A cache holds code, so another user's is not to be trusted.
has_startup_cache() {
  [[ -s $startup_folder/classes.aot && -O $startup_folder/classes.aot && -O $startup_folder ]]
}

# Of several starts at once, the one that makes the folder records. A folder that stays without a
# cache, because its recording failed or was killed, holds off the next attempt for ten minutes.
claim_startup_folder() {
  local existing=$user_cache
  while [[ ! -e $existing ]]; do existing=$(dirname "$existing"); done
  # Under sudo, HOME may be another user's. A folder for everyone, such as /tmp, is sticky.
  [[ -O $existing || -k $existing ]] || return
  if [[ -n $(find "$startup_folder" -maxdepth 0 -mmin +10) ]]; then
    rm -rf "$startup_folder"
  fi
  (umask 077 && mkdir -p "$user_cache" && mkdir "$startup_folder")
}

# Lets go of the caller's pipes and terminal, and gives way to other work.
detach() {
  local descriptor
  for descriptor in /dev/fd/*; do
    if ((${descriptor##*/} > 2)); then eval "exec ${descriptor##*/}>&-"; fi
  done
  trap '' HUP
  # Bash 3 has no BASHPID.
  renice -n 19 -p "$(exec sh -c 'echo $PPID')" || true
}

record_startup() {
  local work=$startup_folder/work
  mkdir "$work" && cd "$work" && ln -sn "$lib" ../lib && ln -sn "$JAVA_HOME" ../java || return
  remove_outdated_caches
  # The caller's options may start agents, write files or open ports.
  unset SLUICE_JAVA_OPTS JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
  local flags=("${startup_flags[@]}" -XX:AOTConfiguration=classes.conf)
  # Only a whole cache gets its name, even if the power fails.
  (exec_java "${flags[@]}" -XX:AOTMode=record io.sluice.cli.Rehearsal >/dev/null) &&
    (exec_java "${flags[@]}" -XX:AOTMode=create -XX:AOTCache=classes.aot) &&
    sync classes.aot && mv classes.aot ..
  rm -rf "$work"
}

# Those of this installation and JDK as they were before, and of any that is gone.
remove_outdated_caches() {
  local other
  for other in "$user_cache"/startup-*; do
    [[ $other != "$startup_folder" && -L $other/java ]] || continue
    if [[ ! -e $other/lib || ! -e $other/java || ($other/lib -ef $lib && $other/java -ef $JAVA_HOME) ]]; then
      rm -rf "$other"
    fi
  done
}
