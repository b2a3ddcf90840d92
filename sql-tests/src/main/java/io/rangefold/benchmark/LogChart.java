package io.rangefold.benchmark;

import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;

/** Draws time against rows as SVG, in panels side by side that share two logarithmic axes. */
final class LogChart {
  private static final int LEFT = 64;
  private static final int TOP = 64;
  private static final int BOTTOM = 50;
  private static final int GAP = 40;
  private static final int WIDTH = 250;
  private static final int HEIGHT = 280;
  private static final int LEGEND_STEP = 130;

  record Stroke(String label, String colour, boolean dashed) {}

  record Line(Stroke stroke, SortedMap<Long, Double> millisByRows) {}

  record Panel(String title, List<Line> lines) {}

  /** The powers of ten from {@code first} to {@code last}. */
  private record Axis(int first, int last) {
    static Axis around(Stream<? extends Number> values) {
      DoubleSummaryStatistics powers =
          values.mapToDouble(value -> Math.log10(value.doubleValue())).summaryStatistics();
      int first = (int) Math.floor(powers.getMin());
      return new Axis(first, Math.max(first + 1, (int) Math.ceil(powers.getMax())));
    }

    double fraction(double power) {
      return (power - first) / (last - first);
    }
  }

  private final StringBuilder svg = new StringBuilder();
  private final Axis rows;
  private final Axis millis;

  private LogChart(List<Line> lines) {
    rows = Axis.around(lines.stream().flatMap(line -> line.millisByRows.keySet().stream()));
    millis = Axis.around(lines.stream().flatMap(line -> line.millisByRows.values().stream()));
  }

  static String draw(List<Panel> panels) {
    List<Line> lines = panels.stream().flatMap(panel -> panel.lines.stream()).toList();
    LogChart chart = new LogChart(lines);
    int width = LEFT + panels.size() * (WIDTH + GAP);
    int height = TOP + HEIGHT + BOTTOM;
    chart.add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %1$d %2$d'"
            + " font-family='sans-serif' font-size='12'>",
        width, height);
    chart.add("<title>Time against rows, on logarithmic axes</title>");
    chart.add("<rect width='%d' height='%d' fill='white'/>", width, height);
    chart.legend(lines.stream().map(Line::stroke).distinct().toList());
    chart.timeLabels();
    for (int i = 0; i < panels.size(); i++) {
      chart.panel(panels.get(i), LEFT + i * (WIDTH + GAP));
    }
    return chart.svg + "</svg>\n";
  }

  private void legend(List<Stroke> strokes) {
    for (int i = 0; i < strokes.size(); i++) {
      int x = LEFT + i * LEGEND_STEP;
      polyline(strokes.get(i), x + ",18 " + (x + 30) + ",18");
      text(x + 36, 22, "start", strokes.get(i).label);
    }
  }

  private void timeLabels() {
    for (int power = millis.first; power <= millis.last; power++) {
      String label = power < 3 ? decimal(power) + " ms" : decimal(power - 3) + " s";
      text(LEFT - 8, y(power) + 4, "end", label);
    }
  }

  private void panel(Panel panel, int left) {
    add("<text x='%d' y='%d' font-weight='bold'>%s</text>", left, TOP - 10, panel.title);
    for (int power = millis.first; power <= millis.last; power++) {
      add("<path d='M%d %.1f h%d' stroke='#ddd'/>", left, y(power), WIDTH);
    }
    for (int power = rows.first; power <= rows.last; power++) {
      add("<path d='M%.1f %d v%d' stroke='#ddd'/>", x(left, power), TOP, HEIGHT);
      String label = power < 6 ? decimal(power - 3) + "k" : decimal(power - 6) + "M";
      text(x(left, power), TOP + HEIGHT + 18, "middle", label);
    }
    text(left + WIDTH / 2.0, TOP + HEIGHT + 38, "middle", "rows in each table");
    panel.lines.forEach(line -> line(line, left));
  }

  private void line(Line line, int left) {
    StringBuilder points = new StringBuilder();
    for (Map.Entry<Long, Double> point : line.millisByRows.entrySet()) {
      double x = x(left, Math.log10(point.getKey().doubleValue()));
      double y = y(Math.log10(point.getValue()));
      add("<circle cx='%.1f' cy='%.1f' r='2.5' fill='%s'/>", x, y, line.stroke.colour);
      points.append(String.format(Locale.ROOT, "%.1f,%.1f ", x, y));
    }
    polyline(line.stroke, points.toString().strip());
  }

  private void polyline(Stroke stroke, String points) {
    add(
        "<polyline points='%s' fill='none' stroke='%s' stroke-width='2'%s/>",
        points, stroke.colour, stroke.dashed ? " stroke-dasharray='6 4'" : "");
  }

  private void text(double x, double y, String anchor, String text) {
    add("<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, y, anchor, text);
  }

  private double x(int left, double power) {
    return left + WIDTH * rows.fraction(power);
  }

  private double y(double power) {
    return TOP + HEIGHT * (1 - millis.fraction(power));
  }

  private static String decimal(int power) {
    return BigDecimal.ONE.scaleByPowerOfTen(power).toPlainString();
  }

  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
