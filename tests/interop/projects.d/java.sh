# shellcheck shell=bash disable=SC2016,SC2034,SC2154  # sourced by ../projects
# Java ignores TMPDIR.
tests='java Temp.java'

fetch() { need_packages openjdk-17-jdk-headless; }

lay_out() {
  cat >Temp.java <<'END'
import java.io.File;
import java.nio.file.Files;

class Temp {
  public static void main(String[] arguments) throws Exception {
    var file = File.createTempFile("test", ".txt").toPath();
    Files.writeString(file, "pass createTempFile");
    System.out.println(Files.readString(file));
    Files.delete(file);
  }
}
END
}
