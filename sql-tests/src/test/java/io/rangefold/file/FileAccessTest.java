package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileAccessTest extends FileFixture {
  private Connection limited;

  @BeforeEach
  void grantOneOfTwoFolders() throws IOException, SQLException {
    write("open/a.csv", "n\n1\n");
    write("opener/a.csv", "n\n2\n");
    Path secret = write("closed/secret.csv", "n\n3\n");
    Files.createDirectory(folder.resolve("open/links"));
    Files.createSymbolicLink(folder.resolve("open/links/file.csv"), secret);
    Files.createSymbolicLink(folder.resolve("open/links/folder"), secret.getParent());
    Files.createSymbolicLink(folder.resolve("open/links/broken"), folder.resolve("closed/new.csv"));
    limited = DriverManager.getConnection(expand("jdbc:rangefold:access?files=@/open"));
  }

  @AfterEach
  void shutDown() throws SQLException {
    run(limited, "SHUTDOWN");
    limited.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "closed/secret.csv",
        "closed/missing.csv",
        "opener/a.csv",
        "open/../closed/secret.csv",
        "open/missing/../../closed/secret.csv",
        "open/links/file.csv",
        "open/links/folder/secret.csv",
        "open/links/folder/../closed/secret.csv",
        "open/links/broken"
      })
  void pathsThatLeadOutsideAreRefused(String path) {
    assertThat(error(limited, "SELECT * FROM read_csv('@/" + path + "')")).startsWith("42501");
    assertThat(error(limited, "COPY (SELECT 9 AS n) TO '@/" + path + "'")).startsWith("42501");
    assertThat(folder.resolve("closed/secret.csv")).hasContent("n\n3\n");
    assertThat(folder.resolve("closed/new.csv")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*/a.csv",
        "closed/*.csv",
        "closed/*.none",
        "open/links/*.csv",
        "open/links/fo*/*.csv",
        "open/**/*.csv",
        "open/*/../../closed/*.csv"
      })
  void globsThatLeadOutsideAreRefused(String pattern) {
    assertThat(error(limited, "SELECT * FROM read_csv('@/" + pattern + "')")).startsWith("42501");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"'@'", "'@/open'", "'@/open/links/folder'", "['@/open/a.csv', '@/closed']"})
  void foldersAndListsThatLeadOutsideAreRefused(String paths) {
    assertThat(error(limited, "SELECT * FROM read_csv(" + paths + ")")).startsWith("42501");
  }

  @Test
  void partitionsAreNeverWrittenOrRemovedThroughLinks() throws IOException, SQLException {
    Files.createDirectory(folder.resolve("open/t"));
    Files.createSymbolicLink(folder.resolve("open/t/k=1"), folder.resolve("closed"));
    String copy = "COPY (SELECT 9 AS n, %d AS k) TO '@/%s' (PARTITION_BY k, OVERWRITE)";

    assertThat(error(limited, copy.formatted(1, "closed"))).startsWith("42501");
    assertThat(error(limited, copy.formatted(1, "open/links/folder"))).startsWith("42501");
    assertThat(error(limited, copy.formatted(1, "open/t"))).contains("link");
    assertThat(error(limited, "SELECT * FROM '@/open/t'")).startsWith("42501");
    run(limited, copy.formatted(2, "open/t"));
    assertThat(folder.resolve("closed").toFile().list()).containsExactly("secret.csv");
  }

  @Test
  void linksInAFolderGiveNoFileTwice() throws IOException, SQLException {
    Path inner = write("data/in/a.csv", "n\n1\n").getParent();
    Files.createSymbolicLink(inner.resolve("up"), inner.getParent());
    Files.createSymbolicLink(folder.resolve("data/latest"), inner);
    Files.createSymbolicLink(folder.resolve("data/more"), folder.resolve("opener"));

    assertThat(rows("SELECT * FROM '@/data'")).containsExactly("1", "2");
  }

  @Test
  void aPartitionMayBeALinkToAHiddenFolder() throws IOException, SQLException {
    Path version = write("data/_versions/3/a.csv", "n\n1\n").getParent();
    Files.createSymbolicLink(folder.resolve("data/k=1"), version);
    Files.createSymbolicLink(folder.resolve("data/k=2"), version);
    Files.createSymbolicLink(version.resolve("k=3"), version);

    assertThat(rows("SELECT * FROM '@/data'")).containsExactly("1|1", "1|2");
  }

  @Test
  void pathsThatStayInsideAreAllowed() throws IOException, SQLException {
    Files.createSymbolicLink(folder.resolve("open/b.csv"), Path.of("a.csv"));

    assertThat(rows(limited, "SELECT * FROM '@/open/links/../*.csv'")).containsExactly("1", "1");
    assertThat(error(limited, "SELECT * FROM '@/open/missing.csv'")).startsWith("58P01");
  }

  @Test
  void byDefaultNothingIsAllowedThroughViewsOrCachedPlans() throws SQLException {
    run(limited, "CREATE VIEW v AS SELECT * FROM '@/open/a.csv'");
    assertThat(rows(limited, "SELECT * FROM v")).containsExactly("1");

    try (Connection plain = DriverManager.getConnection("jdbc:rangefold:access")) {
      assertThat(error(plain, "SELECT * FROM v")).startsWith("42501").contains("files=DIR");
      assertThat(error(plain, "SET files = '/'")).startsWith("42501");
    }
  }

  @Test
  void eachExecutionIsCheckedAgain() throws IOException, SQLException {
    try (PreparedStatement statement =
        limited.prepareStatement(expand("SELECT * FROM '@/open/a.csv'"))) {
      statement.executeQuery().close();
      Files.delete(folder.resolve("open/a.csv"));
      Files.createSymbolicLink(folder.resolve("open/a.csv"), folder.resolve("closed/secret.csv"));

      assertThatThrownBy(statement::executeQuery).hasFieldOrPropertyWithValue("SQLState", "42501");
    }
  }

  @Test
  void globsMatchAnewInTheOrderOfNames() throws IOException, SQLException {
    write("data/2/b.csv", "n,m\n2,x\n");
    write("data/1/a.csv", "m;n\ny;1\n");
    write("data/1/.hidden.csv", "junk");
    assertThat(rows("SELECT n, m FROM '@/data/**/*.csv'")).containsExactly("1|y", "2|x");

    write("data/c[1].csv", "n,m\n3.5,z\n");
    assertThat(rows("SELECT n, m FROM '@/data/**/*.csv'"))
        .containsExactly("1.0|y", "2.0|x", "3.5|z");
    assertThat(rows("SELECT m FROM '@/data/c[1].csv'")).containsExactly("z");

    write("data/d.csv", "other\n1\n");
    assertThat(error("SELECT * FROM '@/data/*.csv'")).contains("d.csv", "\"other\"");
  }
}
