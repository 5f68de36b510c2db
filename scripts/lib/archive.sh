# The class archive, which shortens the operator's start. Only the very JVM that has made one can use it.

ARCHIVE_OPTIONS=()

jvm_flags() { sed -n 's|.*<jvmFlag>\(-.*\)</jvmFlag>|\1|p' pom.xml; }

# archive_classes JAVA CLASS_PATH FILE
archive_classes() {
  local flags
  read -r -a flags <<<"$(jvm_flags | paste -sd' ')"
  # The operator is to start as in a pod, and with none of this shell's variables.
  env -i KUBERNETES_SERVICE_HOST=127.0.0.1 "$1" "${flags[@]}" "-XX:DumpLoadedClassList=$3.list" -cp "$2" \
    dev.warrener.app.Training >"$3.log" 2>&1 ||
    die "the operator did not start for its class archive; see $3.log"
  # JDK 17 crashes when it archives a lambda of an interface that was compiled for Java 5.
  sed -i '\|^@.*picocli/|d' "$3.list"
  env -i "$1" "${flags[@]}" -Xshare:dump "-XX:SharedClassListFile=$3.list" "-XX:SharedArchiveFile=$3" -cp "$2" >"$3.log" 2>&1 ||
    die "the class archive could not be made; see $3.log"
  rm "$3".*
}

# archive_image TAR FOLDER: runs the JRE of an image for this machine, and sets ARCHIVE_OPTIONS to what makes Jib add its archive.
archive_image() {
  local root=$2/root layer java class_path
  say 'Making the class archive'
  rm -rf "$2"
  mkdir -p "$root" "$2/layer/app"
  # Both the archive and the JVM go by the jars' times, which tar keeps.
  for layer in $(tar -x -O -f "$1" manifest.json | grep -o '[0-9a-f]*\.tar\.gz'); do
    tar -x -O -f "$1" "$layer" | tar -x -z -C "$root" --exclude 'dev/*' --no-same-owner --warning=no-unknown-keyword
  done
  java=$(find "$root" -type f -path '*/bin/java' -print -quit)
  if ! "$java" -version 2>/dev/null; then
    say "The image's JRE does not run on this machine, so the image gets no class archive"
    return
  fi
  class_path=:$(<"$root/app/jib-classpath-file")
  class_path=${class_path//:/":$root"}
  archive_classes "$java" "${class_path#:}" "$2/layer/app/classes.jsa"
  chmod -R u+w "$root" && rm -rf "$root"
  ARCHIVE_OPTIONS=("-Djib.extraDirectories.paths=$2/layer" -Darchive.flag=-XX:SharedArchiveFile=/app/classes.jsa)
}
