package example;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** Takes a URL, a query and perhaps a driver class, and prints the query's first column. */
public final class Main {
  public static void main(String[] args) throws ReflectiveOperationException, SQLException {
    Properties login = new Properties();
    login.setProperty("user", System.getenv("PGUSER"));
    login.setProperty("password", System.getenv("PGPASSWORD"));
    Driver driver =
        args.length > 2
            ? (Driver) Class.forName(args[2]).getConstructor().newInstance()
            : DriverManager.getDriver(args[0]);
    try (Connection connection = driver.connect(args[0], login);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(args[1])) {
      while (rows.next()) {
        System.out.println(rows.getString(1));
      }
    }
  }
}
