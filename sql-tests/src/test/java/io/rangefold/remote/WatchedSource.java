package io.rangefold.remote;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.jdbc.datasource.AbstractDataSource;

/** Lends one connection again and again, and resets nothing, so that what is left on it shows. */
final class WatchedSource extends AbstractDataSource {
  final List<String> statements = new CopyOnWriteArrayList<>();
  final AtomicInteger lent = new AtomicInteger();
  private final Connection connection;

  WatchedSource(Connection connection) {
    this.connection = connection;
  }

  String lastStatement() {
    return statements.get(statements.size() - 1);
  }

  @Override
  public Connection getConnection() throws SQLException {
    if (!lent.compareAndSet(0, 1)) {
      throw new SQLException("The only connection is in use");
    }
    InvocationHandler handler = (proxy, method, arguments) -> call(method, arguments);
    return (Connection)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Connection.class}, handler);
  }

  private Object call(Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("close")) {
      lent.decrementAndGet();
      return null;
    } else if (method.getName().equals("prepareStatement")) {
      statements.add((String) arguments[0]);
    }
    try {
      return method.invoke(connection, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    return getConnection();
  }
}
