package io.rangefold.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Races the TPC-H queries from memory or over Parquet, or the loading of {@code lineitem} from CSV.
 * The files are generated once for each scale, and kept.
 *
 * <pre>TpchBenchmark [from=memory|parquet|csv] [scale=1] [folder=DIR] [the options of Race]</pre>
 */
public final class TpchBenchmark {
  private static final String CHECKSUM =
      "SELECT COUNT(*), SUM(l_orderkey), SUM(l_extendedprice), MAX(l_shipdate),"
          + " SUM(LENGTH(l_comment)) FROM lineitem";

  private TpchBenchmark() {}

  public static void main(String[] arguments) throws IOException, SQLException {
    Map<String, String> defaults = new HashMap<>(Race.DEFAULTS);
    defaults.putAll(Map.of("from", "memory", "scale", "1"));
    Options options = Options.parse(defaults, arguments);
    String scale = options.text("scale");
    Path folder = Path.of(options.values().getOrDefault("folder", "target/tpch-" + scale));
    Tpch data = Tpch.generate(folder, Double.parseDouble(scale));
    Workload workload =
        switch (options.text("from")) {
          case "memory" -> queries(data.tables());
          case "parquet" -> queries(data.views());
          case "csv" -> loading(data);
          default -> throw new IllegalArgumentException("from is memory, parquet or csv");
        };
    System.exit(Race.run(workload, options));
  }

  private static Workload queries(List<String> setup) throws IOException {
    Map<String, Map<String, String>> cases = new LinkedHashMap<>();
    for (int number = 1; number <= Tpch.QUERIES; number++) {
      cases.put("q" + number, Map.of("case", Tpch.query(number)));
    }
    return new Workload(setup, cases);
  }

  private static Workload loading(Tpch data) {
    String create = Tpch.create("lineitem");
    Map<String, String> sections =
        Map.of("case", data.load("lineitem"), "check", CHECKSUM, "reset", create);
    return new Workload(List.of(create), Map.of("load_lineitem", sections));
  }
}
