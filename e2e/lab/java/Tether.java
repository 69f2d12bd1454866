import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;

/** Runs another main class, and halts when stdin closes: that is, when the parent is gone. */
public class Tether {
  public static void main(String[] args) throws Exception {
    Thread watcher = new Thread(Tether::haltAtEndOfInput, "tether");
    watcher.setDaemon(true);
    watcher.start();

    // Formatting here saves each node a second JVM start.
    String format = System.getProperty("lab.format");
    if (format != null) {
      Class.forName("kafka.tools.StorageTool")
          .getMethod("execute", String[].class, PrintStream.class)
          .invoke(null, format.split("\n"), System.out);
    }
    Object rest = Arrays.copyOfRange(args, 1, args.length);
    Class.forName(args[0]).getMethod("main", String[].class).invoke(null, rest);
  }

  private static void haltAtEndOfInput() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException closed) {
      // A broken pipe means the same as its end.
    }
    Runtime.getRuntime().halt(1);
  }
}
